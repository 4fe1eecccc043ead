import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** Longer than a double tap, and than it takes to stop a finger that is on its way. */
const STEADY_MS = 800;

/**
 * Whether an element has been in one place on the page for a moment. A button that has just appeared, or that a live
 * update has just moved, may lie under a finger that was aimed at something else.
 */
export function useSteady(element: RefObject<HTMLElement | null>): boolean {
  const [isSteady, setSteady] = useState(false);

  useLayoutEffect(() => {
    let place: number | undefined;
    let timer: number | undefined;

    function checkPlace(): void {
      const top = (element.current?.getBoundingClientRect().top ?? 0) + window.scrollY;
      if (place !== undefined && Math.abs(top - place) < 2) return;
      place = top;
      setSteady(false);
      window.clearTimeout(timer);
      timer = window.setTimeout(() => setSteady(true), STEADY_MS);
    }

    checkPlace();
    const observer = new MutationObserver(checkPlace);
    observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ['open'] });
    window.addEventListener('resize', checkPlace);
    return () => {
      observer.disconnect();
      window.removeEventListener('resize', checkPlace);
      window.clearTimeout(timer);
    };
  }, [element]);

  return isSteady;
}
