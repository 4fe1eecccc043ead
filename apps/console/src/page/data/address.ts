// The page's address, which says what view it shows, and with which filters.
import { useEffect } from 'preact/hooks';
import { Store, useStore } from './store.ts';

/** Paths that the server answers itself. */
const NOT_A_VIEW = /^\/(?:api|auth)\//;

export const address = new Store(new URL(location.href));

export function navigate(to: string, { replace = false } = {}): void {
  const staysInView = new URL(to, location.href).pathname === location.pathname;
  if (replace) history.replaceState(null, '', to);
  else history.pushState(null, '', to);
  if (!staysInView) window.scrollTo(0, 0);
  address.set(new URL(location.href));
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const wantsElsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || link.target || link.hash || wantsElsewhere) return;
  if (link.origin !== location.origin || NOT_A_VIEW.test(link.pathname)) return;
  event.preventDefault();
  navigate(link.href);
}

/** From now on, links between views and the back button load no new page. */
export function followAddress(): void {
  document.addEventListener('click', followLink);
  window.addEventListener('popstate', () => address.set(new URL(location.href)));
}

/** These parameters of the address. One that is absent is empty. */
export function useQuery<Name extends string>(...names: Name[]): Record<Name, string> {
  const { searchParams } = useStore(address);
  return Object.fromEntries(names.map((name) => [name, searchParams.get(name) ?? ''])) as Record<Name, string>;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Bowline`;
  }, [title]);
}
