import type { Incident, StartIncident } from '../../api/types.ts';
import { navigate } from '../data/address.ts';
import { path, request } from '../data/request.ts';
import { useAction } from '../data/use-action.ts';
import { Button, Field, submitting } from '../parts/controls.tsx';
import { Disclosure } from '../parts/layout.tsx';
import { Failure } from '../parts/notice.tsx';

export async function startIncident(body: StartIncident): Promise<void> {
  const { id } = await request<Incident>('POST', '/api/incidents', body);
  navigate(path`/incidents/${id}`);
}

export function StartIncidentForm() {
  const { run, isBusy, error } = useAction();
  return (
    <Disclosure title="Start an incident yourself">
      <form class="card stack" onSubmit={submitting((values) => run(() => startIncident(values)))}>
        <Field label="What is wrong? (optional)" name="title" isProse />
        <div class="fields">
          <Field label="Namespace" name="namespace" placeholder="Default" />
          <Field label="Context" name="context" placeholder="Default" />
          <Field label="Kind" name="kind" placeholder="Any" />
          <Field label="Name" name="name" placeholder="Any" />
        </div>
        <div>
          <Button isPrimary isBusy={isBusy}>
            Start and diagnose
          </Button>
        </div>
        <Failure message={error} />
      </form>
    </Disclosure>
  );
}
