import { LOGIN_PATH, type SignInMethod } from '../../sign-in/types.ts';
import { useTitle } from '../data/address.ts';
import { withQuery } from '../data/request.ts';
import { signIn } from '../data/session.ts';
import { useAction } from '../data/use-action.ts';
import { Button, submitting } from '../parts/controls.tsx';
import { Logo } from '../parts/icon.tsx';
import { Failure } from '../parts/notice.tsx';

function TokenForm({ isOnlyWay }: { isOnlyWay: boolean }) {
  const { run, isBusy, error } = useAction();
  return (
    <form class="stack" onSubmit={submitting(({ token = '' }) => run(() => signIn({ token })))}>
      <label class="field">
        Your token
        <input name="token" type="password" autocomplete="current-password" required />
      </label>
      <Button isPrimary={isOnlyWay} isBusy={isBusy}>
        Sign in
      </Button>
      <Failure message={error} />
    </form>
  );
}

/** It stands at the address of the view that was asked for, which then follows. */
export function SignIn({ methods, problem }: { methods: SignInMethod[]; problem: string | undefined }) {
  useTitle('Sign in');
  const hasProvider = methods.includes('oidc');
  return (
    <main class="sign-in stack">
      <Logo />
      <h1>Sign in to Bowline</h1>
      <Failure message={problem} />
      <div class="card stack">
        {hasProvider && (
          <a class="button primary" href={withQuery(LOGIN_PATH, { next: location.pathname + location.search })}>
            Continue with single sign-on
          </a>
        )}
        {methods.includes('token') && <TokenForm isOnlyWay={!hasProvider} />}
        {methods.includes('link') && (
          <p>
            Open the link that <code>bowline console</code> printed in its terminal. Each link works once.
          </p>
        )}
      </div>
    </main>
  );
}
