// Serves the built page. Its files hold no data, so they need no sign-in.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { requireMethod, type Endpoint, type Exchange } from '@bowline/kit/serve';

/** The addresses of the page's views. Each gets index.html, whose script picks the view. */
const VIEW_PATH = /^\/(?:changes|record|(?:incidents|questions|record)\/[^/]+)?$/;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

interface PageFile {
  type: string;
  caching: string;
  bodies: { br: Buffer; gzip: Buffer; identity: Buffer };
}

/** This code is bundled into the CLI, so the files are not beside it: they are in the installed package. */
function pageFolder(): string {
  const manifest = createRequire(import.meta.url).resolve('@bowline/console/package.json');
  return join(dirname(manifest), 'dist', 'page');
}

function readPageFile(path: string, caching: string): PageFile {
  return {
    type: CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
    caching,
    bodies: { br: readFileSync(`${path}.br`), gzip: readFileSync(`${path}.gz`), identity: readFileSync(path) },
  };
}

function encodingFor({ request }: Exchange): keyof PageFile['bodies'] {
  const offers = (request.headers['accept-encoding'] ?? '').split(',');
  const accepted = offers.filter((offer) => !/;\s*q=0(?:\.0*)?\s*$/.test(offer));
  const names = accepted.map((offer) => offer.split(';')[0]?.trim());
  return (['br', 'gzip'] as const).find((name) => names.includes(name)) ?? 'identity';
}

/** Serves the page and its assets. They are read once, here, so no request's path ever reaches the file system. */
export function pageFiles(): Endpoint {
  const folder = pageFolder();
  const index = readPageFile(join(folder, 'index.html'), 'no-cache');
  const assets = new Map<string, PageFile>();
  for (const name of readdirSync(join(folder, 'assets'))) {
    if (!(extname(name) in CONTENT_TYPES)) continue;
    assets.set(`/assets/${name}`, readPageFile(join(folder, 'assets', name), 'public, max-age=31536000, immutable'));
  }

  return async (exchange) => {
    const { url, response } = exchange;
    const file = VIEW_PATH.test(url.pathname) ? index : assets.get(url.pathname);
    if (!file) return false;
    requireMethod(exchange, 'GET', 'HEAD');

    const encoding = encodingFor(exchange);
    const body = file.bodies[encoding];
    if (encoding !== 'identity') response.setHeader('content-encoding', encoding);
    response.writeHead(200, {
      'content-type': file.type,
      'content-length': body.length,
      'cache-control': file.caching,
      vary: 'accept-encoding',
    });
    response.end(body);
    return true;
  };
}
