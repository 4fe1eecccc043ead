import { address } from '../data/address.ts';
import { connection } from '../data/live.ts';
import { signOut, usePerson } from '../data/session.ts';
import { useStore } from '../data/store.ts';
import { ActionButton } from '../parts/controls.tsx';
import { Logo } from '../parts/icon.tsx';

const TABS = [
  { name: 'Now', href: '/', covers: /^\/(?:$|incidents|questions)/ },
  { name: 'Changes', href: '/changes', covers: /^\/changes/ },
  { name: 'Record', href: '/record', covers: /^\/record/ },
];

const CONNECTION_LOOKS = {
  connecting: { tone: 'plain', label: 'Connecting' },
  live: { tone: 'good', label: 'Live' },
  lost: { tone: 'bad', label: 'Offline' },
};

const RIGHTS = {
  viewer: 'A viewer: you can read.',
  caller: 'A caller: you can read, and ask for changes.',
  approver: 'An approver: you can ask for changes, and say yes or no.',
};

function Account() {
  const { name = 'You', role } = usePerson();
  return (
    <details class="account">
      <summary aria-label={`Account: ${name}`}>
        <span class="avatar" aria-hidden="true">
          {/./u.exec(name)?.[0].toUpperCase()}
        </span>
      </summary>
      <div class="card stack">
        <div>
          <strong>{name}</strong>
          <p class="small muted">{RIGHTS[role]}</p>
        </div>
        <ActionButton work={signOut}>Sign out</ActionButton>
      </div>
    </details>
  );
}

export function TopBar() {
  const { pathname } = useStore(address);
  const { tone, label } = CONNECTION_LOOKS[useStore(connection).state];
  return (
    <header class="top">
      <div>
        <p class="brand">
          <Logo />
          <span class="desktop-only">Bowline</span>
        </p>
        <nav aria-label="Views">
          {TABS.map(({ name, href, covers }) => (
            <a key={name} href={href} aria-current={covers.test(pathname) ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <p class={`connection small muted tone-${tone}`}>
          <span class="dot" />
          <span class="desktop-only">{label}</span>
        </p>
        <Account key={pathname} />
      </div>
    </header>
  );
}
