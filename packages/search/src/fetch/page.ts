import { briefly, byteLength, headBytes, markUntrusted, shorten, UsageError, type CallContext } from '@bowline/kit';
import { endpointOf, isSuccess, retryAdvice } from '@bowline/kit/http';
import { download, type Route } from './download.ts';

/** The room for our own words around a part. */
const FRAME_BYTES = 200;

export interface Page {
  /** After its redirects. */
  url: string;
  /** Redacted whole, since a secret could lie across two parts. */
  text: string;
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return ' It wants a login or turns programs away: look for another source.';
  return status === 404 || status === 410 ? ' Check the URL, or find the page with web_search.' : '';
}

export async function readPage(link: string, route: Route, { signal, redactor }: CallContext): Promise<Page> {
  const { url, reply } = await download(link, route, signal);
  const place = shorten(endpointOf(url), 300);
  if (!isSuccess(reply))
    throw new Error(`${place} answered HTTP ${reply.status}.${retryAdvice(reply)}${adviceOn(reply.status)}`);
  // Loaded at first need, to keep the server's start quick.
  const { textOf } = await import('./content.ts');
  const text = textOf(reply, url);
  if (!text.trim()) throw new Error(`${place} has no text. If scripts draw it, web_fetch cannot read it.`);
  return { url: briefly(url.href, redactor), text: redactor.redact(text) };
}

/** As much as fits from `offset`, up to a line's end where there is one near. */
export function formatPart({ url, text }: Page, offset: number, maxBytes: number): string {
  if (offset >= text.length) throw new UsageError(`The offset is past the page’s end, which is at ${text.length}.`);
  const room = maxBytes - byteLength(url) - FRAME_BYTES;
  const fitting = headBytes(text.slice(offset), room);
  const lineEnd = fitting.lastIndexOf('\n') + 1;
  const isLast = offset + fitting.length >= text.length;
  const part = !isLast && lineEnd > fitting.length * 0.8 ? fitting.slice(0, lineEnd) : fitting;
  const end = offset + part.length;
  const place = `Characters ${offset} to ${end} of ${text.length}.${isLast ? '' : ` For more, call again with offset: ${end}.`}`;
  const shown = markUntrusted(`URL: ${url}\n\n${part}`, 'web_fetch');
  return offset === 0 && isLast ? shown : `${shown}\n${place}`;
}
