const SHAPES = {
  check: 'M5 12.5l4.5 4.5L19 7.5',
  cross: 'M6 6l12 12M18 6L6 18',
  alert: 'M12 3.5L2.5 20h19zM12 10v4.5M12 17.3v.2',
  info: 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M12 11v5.5M12 7.6v.2',
  clock: 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M12 7.5V12l3 2',
  busy: 'M12 3a9 9 0 1 0 9 9',
  next: 'M9 5l7 7-7 7',
  plus: 'M12 5v14M5 12h14',
  undo: 'M8 4L3.5 8.5 8 13M3.5 8.5H14a5.75 5.75 0 0 1 0 11.5h-3',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M15.5 15.5L20 20',
  lock: 'M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11',
};

export type IconName = keyof typeof SHAPES;

/** A decoration: the words beside it say all that it does. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={SHAPES[name]} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
      <path
        stroke-width="2.6"
        d="M21 5.5C21 12 9.5 14.5 9.5 20.5a6.5 6 0 0 0 13 0c0-3-2.6-5-5.2-7M13.6 10.4C12 8.9 11 7.4 11 5.5"
      />
    </svg>
  );
}
