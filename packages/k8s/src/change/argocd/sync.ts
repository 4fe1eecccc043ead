// A sync is an `operation` written to the Application, as Argo CD's own server writes it.
import { listSome, plural, shorten, UsageError } from '@bowline/kit';
import type { Ref } from '../../cluster/api/urls.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { notFound } from '../../cluster/places.ts';
import { requireNamespace } from '../../cluster/scope.ts';
import { sameJson, without, type Fields } from '../../objects/json.ts';
import { fieldSelector } from '../../objects/selector.ts';
import { proposeEdit } from '../actions/named.ts';
import { namespaceForWrite } from '../steps/permission.ts';
import type { Proposal } from '../plan/plan.ts';
import type { WriteContext } from '../steps/step.ts';
import { OutdatedError } from '../steps/run-step.ts';
import type { WriteRequest } from '../plan/plan-and-apply.ts';
import {
  applicationsOf,
  deploysInCluster,
  errorsOf,
  INITIATOR,
  revisionsOf,
  searchApplications,
  type Application,
} from '../../cluster/argocd-applications.ts';
import { driftLines, driftOf } from './drift.ts';
import { awaitSync } from './outcome.ts';
import { requireOpenWindow } from './project.ts';
import { SYNC_SECONDS, type SyncArguments } from './arguments.ts';

async function findApplication(
  cluster: Cluster,
  { name, namespace }: SyncArguments,
): Promise<{ ref: Ref<Application>; application: Application }> {
  const resource = await applicationsOf(cluster);
  const within = cluster.config.scope.namespaces ? namespaceForWrite(cluster, resource, namespace) : namespace;
  const search = { namespace: within, fieldSelector: fieldSelector({ 'metadata.name': name }) };
  const found = await searchApplications(cluster, resource, search, (each) => each);
  const [application, second] = found.items;
  if (!application) throw await notFound(cluster, { resource, namespace: found.namespace, name });
  if (second) {
    const places = listSome(found.items.map(({ metadata }) => metadata.namespace ?? ''));
    throw new UsageError(`There is an application "${name}" in each of ${places}. Pass namespace.`);
  }
  return { ref: { resource, namespace: application.metadata.namespace, name }, application };
}

/** Pinned to the sources and revisions that were compared, so that a later push or edit is not synced unseen. */
function operationFor(application: Application, prune: boolean): Fields {
  const { source, sources, syncPolicy: { syncOptions, retry } = {} } = application.spec ?? {};
  const revisions = revisionsOf(application);
  const pinned = sources?.length ? { revisions, sources } : { revision: revisions[0], source };
  return {
    initiatedBy: { username: INITIATOR },
    sync: { ...pinned, prune, syncOptions },
    // With `refresh`, a retry drops the pinned revision and takes the latest.
    retry: retry && without(retry, ['refresh']),
  };
}

function requireSyncable({ config }: Cluster, application: Application): void {
  const { metadata, operation, spec, status } = application;
  const trackedNamespaces = (status?.resources ?? []).map((each) => each.namespace);
  for (const namespace of [spec?.destination?.namespace, ...trackedNamespaces]) {
    if (namespace) requireNamespace(config.scope, namespace);
  }
  if (operation) throw new Error(`Another operation on ${metadata.name} is under way. Wait for it to end.`);
  if (metadata.deletionTimestamp) throw new Error(`The application ${metadata.name} is being deleted.`);
  if (revisionsOf(application).length === 0 || status?.sync?.status === 'Unknown')
    throw new Error(
      `Argo CD has not compared ${metadata.name} with its source, so what a sync would do cannot be shown. ${errorsOf(application).join(' ')}`.trim(),
    );
}

async function proposeSync(writeContext: WriteContext, args: SyncArguments): Promise<Proposal> {
  const { cluster, redactor } = writeContext;
  const { prune = false, timeout_seconds: seconds = SYNC_SECONDS } = args;
  const { ref, application } = await findApplication(cluster, args);
  requireSyncable(cluster, application);
  const windows = await requireOpenWindow(cluster, application);
  const drift = driftOf(application);
  const earlierState = application.status?.operationState;
  const patch = { operation: operationFor(application, prune), status: { operationState: null } };
  const proposal = proposeEdit(writeContext, 'sync', ref, {
    asked: { prune },
    irreversible: 'Argo CD keeps no copy of what it overwrites or prunes',
    chooseWrite(live) {
      requireSyncable(cluster, live as Application);
      if (!sameJson(driftOf(live as Application), drift))
        throw new OutdatedError(`${args.name} has changed meanwhile. Try again.`);
      return { how: 'merge', patch };
    },
  });
  const warnings: string[] = [];
  const pruned = prune && drift.extra.length > 0 ? plural(drift.extra.length, 'object') : undefined;
  if (pruned) warnings.push(`pruning deletes ${pruned}`);
  if (windows.whyUnread) {
    warnings.push(
      `not all sync windows could be read, so the sync is withdrawn if Argo CD holds it back: ${windows.whyUnread}`,
    );
  }
  warnings.push(...errorsOf(application));
  return {
    ...proposal,
    actionOf: (steps) => proposal.actionOf(steps) + (pruned ? ` and prune ${pruned}` : ''),
    reachesElsewhere: !deploysInCluster(application),
    warnings: warnings.map((warning) => shorten(redactor.redact(warning), 400)),
    followUp: {
      approved: drift,
      lines: driftLines(application, prune).map((line) => redactor.redact(line)),
      irreversible: undefined,
      run: (progress) => awaitSync(writeContext, { ref, seconds, windows, earlierState }, progress),
    },
  };
}

export function syncRequest(args: SyncArguments): WriteRequest {
  return {
    context: args.context,
    plan: args.plan,
    givesOwnPlan: true,
    propose: (writeContext) => proposeSync(writeContext, args),
  };
}
