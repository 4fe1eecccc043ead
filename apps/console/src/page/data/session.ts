// Who is signed in.
import { messageOf } from '@bowline/kit';
import { FAILURE_PARAMETER, LINK_PARAMETER, LOGIN_FAILURES, SESSION_PATH } from '../../sign-in/types.ts';
import type { Person, SessionInfo, SignInRequest } from '../../sign-in/types.ts';
import { refusedSessions, request } from './request.ts';
import { Store, useStore } from './store.ts';

interface Session extends Partial<SessionInfo> {
  /** Why the server could not be asked, or why a sign-in failed. */
  problem?: string | undefined;
}

export const session = new Store<Session>({});

/** Asks the server. While it does not answer, a person who was signed in keeps their page. */
export async function checkSession(): Promise<void> {
  try {
    const info = await request<SessionInfo>('GET', SESSION_PATH);
    const hasEnded = session.value.person && !info.person;
    session.set({ ...info, problem: hasEnded ? 'Your session has ended. Sign in again.' : undefined });
  } catch (error) {
    if (!session.value.methods) session.set({ problem: messageOf(error) });
  }
}

export async function signIn(proof: SignInRequest): Promise<void> {
  session.set(await request<SessionInfo>('POST', SESSION_PATH, proof));
}

export async function signOut(): Promise<void> {
  session.set(await request<SessionInfo>('DELETE', SESSION_PATH));
}

/** Takes a one-time code, or the news of a failed sign-in, out of the address, and acts on it. */
async function readAddress(): Promise<void> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const link = fragment.get(LINK_PARAMETER);
  const failure = fragment.get(FAILURE_PARAMETER);
  if (link !== null || failure !== null) history.replaceState(null, '', location.pathname + location.search);

  let problem: string | undefined = Object.entries(LOGIN_FAILURES).find(([key]) => key === failure)?.[1];
  if (link) await signIn({ link }).catch((error: unknown) => (problem = messageOf(error)));
  await checkSession();
  if (problem) session.set({ ...session.value, problem });
}

export function followSession(): void {
  void readAddress();
  // A link that is pasted into an open tab changes only the fragment.
  window.addEventListener('hashchange', () => void readAddress());
  refusedSessions.subscribe(() => {
    if (session.value.person) void checkSession();
  });
}

/** For the views, which are shown only to a person who is signed in. */
export function usePerson(): Person {
  return useStore(session).person ?? { role: 'viewer' };
}
