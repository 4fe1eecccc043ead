import { oneLine, type ResultContext } from '@bowline/kit';
import type { Cluster } from '../../cluster/cluster.ts';
import { allowsKind } from '../../cluster/scope.ts';
import { CLUSTER_ROLE_BINDINGS, ROLE_BINDINGS, SERVICE_ACCOUNTS } from '../../objects/kinds.ts';
import { explainAccess, whoMay } from '../../relations/access.ts';
import { formatPermission, type Subject } from '../../relations/grants.ts';
import type { Permission } from '../../relations/permissions.ts';
import { LiveObjects } from '../related/live-objects.ts';
import { parseRequest, type AccessArguments } from './request.ts';
import { callerAsSubject, reviewCaller, reviewSubject } from './reviews.ts';
import { findSubject } from './subject.ts';
import { formatSource, formatVerdict } from './verdict.ts';
import { formatWhoMay } from './who-may.ts';

const COMMON_VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection'];
const SPECIAL_VERBS = ['*', 'use', 'bind', 'escalate', 'impersonate', 'approve', 'sign', 'attest', 'proxy'];

/** RBAC takes any word for a verb, so a slip would pass for a plain "No". */
function notesOnVerb({ verb, resource }: Permission): string[] {
  if (resource.startsWith('/') || COMMON_VERBS.includes(verb) || SPECIAL_VERBS.includes(verb)) return [];
  const examples = 'kubectl logs is get on pods/log, and kubectl exec is create on pods/exec';
  return [`"${verb}" is not a verb that Kubernetes checks. Its verbs are ${COMMON_VERBS.join(', ')}: ${examples}.`];
}

/** RBAC goes by names alone, so it says yes also for an account that does not exist. */
function notesOnAccount(subject: Subject | undefined, known: LiveObjects): string[] {
  if (subject?.kind !== 'ServiceAccount') return [];
  const isMissing = known.find(SERVICE_ACCOUNTS, subject.namespace, subject.name) === null;
  return isMissing ? [`There is no service account ${subject.name} in namespace ${subject.namespace}.`] : [];
}

async function askAboutEveryone(cluster: Cluster, wanted: Permission, action: string, maxBytes: number) {
  const known = new LiveObjects(cluster);
  const holders = await known.settle(() => whoMay(wanted, known));
  const source = `This is read from the RBAC objects (context ${cluster.context.name}). Other authorizers are not seen.`;
  return formatWhoMay({ ...holders, action }, [...notesOnVerb(wanted), ...known.formatRefused(), source], maxBytes);
}

async function bindingsAreInScope(cluster: Cluster): Promise<boolean> {
  const catalogue = await cluster.catalogue();
  return [ROLE_BINDINGS, CLUSTER_ROLE_BINDINGS].every((kind) => allowsKind(cluster.config.scope, catalogue, kind));
}

export async function access(cluster: Cluster, args: AccessArguments, call: ResultContext): Promise<string> {
  const { wanted, isNamespaced } = await parseRequest(cluster, args);
  const action = formatPermission(wanted, isNamespaced);
  const spelling = args.subject?.trim();
  if (spelling === '*') return askAboutEveryone(cluster, wanted, action, call.maxBytes);

  const named = spelling ? await findSubject(cluster, spelling, args.namespace ?? cluster.defaultNamespace) : undefined;
  const subject = named?.subject ?? (await callerAsSubject(cluster));
  const known = new LiveObjects(cluster);
  const [review, fromObjects] = await Promise.all([
    named ? reviewSubject(cluster, named.subject, wanted) : reviewCaller(cluster, wanted),
    known.settle(() => ({
      access: subject && explainAccess(subject, wanted, known),
      notes: notesOnAccount(named?.subject, known),
    })),
  ]);
  const mayQuoteServer = await bindingsAreInScope(cluster);
  const answers = { subject, isCaller: !named, action, review, access: fromObjects.access, mayQuoteServer };
  const lines = [
    ...formatVerdict(answers, call.redactor),
    ...(named?.notes ?? []),
    ...fromObjects.notes,
    ...notesOnVerb(wanted),
    ...known.formatRefused(),
    `${formatSource(answers)} (context ${cluster.context.name}).`,
  ];
  // The names in RBAC objects may hold line breaks.
  return lines.map(oneLine).join('\n');
}
