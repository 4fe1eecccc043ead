import type { Exchange } from '@bowline/kit/serve';

/** No inline script or style, nothing from elsewhere, and no frame around the page. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "manifest-src 'self'",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  // Under `no-referrer`, a browser may send "Origin: null" with the page's own requests.
  'referrer-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

/** Sets the headers that every response of the console has. */
export function setSecurityHeaders({ url, response }: Exchange): void {
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
  if (/^\/(?:api|auth)\//.test(url.pathname)) response.setHeader('cache-control', 'no-store');
}
