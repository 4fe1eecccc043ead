import type { Exchange } from '@bowline/kit/serve';

/** The console's cookies. Each is known by its purpose, such as `session`, and holds only base64url. */
export class Cookies {
  readonly #publicUrl: string | undefined;
  readonly #isSecure: boolean;

  constructor(publicUrl: string | undefined) {
    this.#publicUrl = publicUrl;
    this.#isSecure = publicUrl?.startsWith('https:') ?? false;
  }

  get(exchange: Exchange, purpose: string): string | undefined {
    const start = `${this.#name(exchange, purpose)}=`;
    const pairs = (exchange.request.headers.cookie ?? '').split(/; */);
    return pairs.find((pair) => pair.startsWith(start))?.slice(start.length);
  }

  set(exchange: Exchange, purpose: string, value: string, seconds: number): void {
    // Lax, since a browser would not send a Strict cookie when it comes from a notification or the identity provider.
    const attributes = ['Path=/', `Max-Age=${Math.ceil(seconds)}`, 'HttpOnly', 'SameSite=Lax'];
    if (this.#isSecure) attributes.push('Secure');
    exchange.response.appendHeader('set-cookie', `${this.#name(exchange, purpose)}=${value}; ${attributes.join('; ')}`);
  }

  remove(exchange: Exchange, purpose: string): void {
    this.set(exchange, purpose, '', 0);
  }

  /** A browser shares cookies between a host's ports, so the name has the port as the browser sees it. */
  #name({ request }: Exchange, purpose: string): string {
    const port = /:(\d+)$/.exec(this.#publicUrl ?? request.headers.host ?? '')?.[1];
    // With this prefix, a browser lets no other host of the same domain set the cookie.
    const prefix = this.#isSecure ? '__Host-' : '';
    return prefix + ['bowline', purpose, port].filter(Boolean).join('-');
  }
}
