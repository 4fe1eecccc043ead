import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { address, navigate } from '../data/address.ts';
import { withQuery } from '../data/request.ts';
import { useStore } from '../data/store.ts';
import { Button, submitting } from './controls.tsx';

/** A form whose values are the address's query. */
export function Filters({ verb, children }: { verb: string; children: ComponentChildren }) {
  const { pathname, search } = useStore(address);
  const form = useRef<HTMLFormElement>(null);
  // After the back button, the fields show the address again.
  useLayoutEffect(() => form.current?.reset(), [search]);
  return (
    <form
      ref={form}
      class="fields"
      role="search"
      onSubmit={submitting((values) => navigate(withQuery(pathname, values)))}
    >
      {children}
      <Button icon="search">{verb}</Button>
    </form>
  );
}
