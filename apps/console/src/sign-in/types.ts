// What the page and the server agree on for signing in. It imports nothing, so that the page can bundle it.

export type SignInMethod = 'link' | 'token' | 'oidc';

export interface Person {
  /** Absent if it is not known who they are. */
  name?: string | undefined;
  role: 'viewer' | 'caller' | 'approver';
}

/** The answer to `GET`, `POST` and `DELETE` at `SESSION_PATH`. A `GET` always gets status 200. */
export interface SessionInfo {
  /** Absent if nobody is signed in. */
  person?: Person | undefined;
  methods: SignInMethod[];
}

/** The body of a `POST`. If it is refused, with 401 or 429, the answer's `error.message` is fit to be shown. */
export type SignInRequest = { token: string } | { link: string };

export const SESSION_PATH = '/api/session';

/** The page navigates here to sign in by OIDC, with `?next=` and the path to come back to. */
export const LOGIN_PATH = '/auth/login';

/** The one-time link is `/#sign-in=CODE`. The page takes the code out of the URL, and posts it as `link`. */
export const LINK_PARAMETER = 'sign-in';

/** A sign-in by OIDC that fails comes back to `next`, with `#sign-in-failed=` and a key of `LOGIN_FAILURES`. */
export const FAILURE_PARAMETER = 'sign-in-failed';

/** The URL carries only a key, so that nobody can make a link that has the page show words of theirs. */
export const LOGIN_FAILURES = {
  expired: 'The sign-in took too long, or began in another browser. Try again.',
  refused: 'The identity provider did not sign you in. The console’s log says why.',
  'no-role': 'Your account has no role in this console. Ask whoever runs it to add your group.',
  unavailable: 'The identity provider cannot be reached. Try again in a moment.',
  'too-many': 'Too many sign-ins have failed. Wait a minute, and try again.',
} as const;

export type LoginFailure = keyof typeof LOGIN_FAILURES;
