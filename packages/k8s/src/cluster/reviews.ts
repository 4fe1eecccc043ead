// Asks the API server for its own verdict. A review is sent as a POST, but nothing is stored.
import type { SubjectAccessReviewSpec, SubjectAccessReviewStatus } from 'kubernetes-types/authorization/v1.d.ts';
import { hasStatus, unexpectedReply } from './api/errors.ts';
import { collectionPath } from './api/urls.ts';
import type { Cluster } from './cluster.ts';
import { builtin } from '../objects/kinds.ts';
import { apiVersionOf, type Resource } from '../objects/resource.ts';
import { identityOf, subjectOfUser, type Subject } from '../relations/grants.ts';
import type { Permission } from '../relations/permissions.ts';

const AUTHORIZATION = 'authorization.k8s.io/v1';
const REVIEWS = builtin(AUTHORIZATION, 'SubjectAccessReview', 'subjectaccessreviews', false);
const LOCAL_REVIEWS = builtin(AUTHORIZATION, 'LocalSubjectAccessReview', 'localsubjectaccessreviews');
const SELF_REVIEWS = builtin(AUTHORIZATION, 'SelfSubjectAccessReview', 'selfsubjectaccessreviews', false);
const IDENTITY_REVIEWS = builtin('authentication.k8s.io/v1', 'SelfSubjectReview', 'selfsubjectreviews', false);

export interface Review extends SubjectAccessReviewStatus {
  /** "SubjectAccessReview" */
  kind: string;
}

/**
 * Undefined if we may not ask, or the server is too old to be asked. The scope was checked on what the review is about,
 * so `enabled_resource_kinds` need not list the review's own kind.
 */
async function send<Status>(cluster: Cluster, resource: Resource, spec?: object, namespace?: string) {
  const body = { apiVersion: apiVersionOf(resource), kind: resource.kind, metadata: { namespace }, spec };
  const path = collectionPath({ resource, namespace });
  try {
    const reply = await cluster.link.connection.json<{ status?: Status }>(
      path,
      { method: 'POST', body },
      cluster.signal,
    );
    if (typeof reply.body.status !== 'object') throw unexpectedReply(cluster.server, 'a review');
    return reply.body.status;
  } catch (error) {
    if (hasStatus(error, 403, 404)) return undefined;
    throw error;
  }
}

async function review(cluster: Cluster, resource: Resource, spec: object, namespace?: string) {
  const status = await send<SubjectAccessReviewStatus>(cluster, resource, spec, namespace);
  return status && { ...status, kind: resource.kind };
}

function attributesOf({ verb, group, resource: path, name, namespace }: Permission): SubjectAccessReviewSpec {
  if (path.startsWith('/')) return { nonResourceAttributes: { verb, path } };
  const [resource, subresource] = path.split('/');
  return { resourceAttributes: { verb, group, resource, subresource, name, namespace } };
}

export function reviewCaller(cluster: Cluster, wanted: Permission): Promise<Review | undefined> {
  return review(cluster, SELF_REVIEWS, attributesOf(wanted));
}

/** The admin of a namespace may not send a SubjectAccessReview, but may send the local kind. */
export async function reviewSubject(
  cluster: Cluster,
  subject: Subject,
  wanted: Permission,
): Promise<Review | undefined> {
  const spec = { ...attributesOf(wanted), ...identityOf(subject) };
  const clusterWide = await review(cluster, REVIEWS, spec);
  if (clusterWide || wanted.namespace === undefined) return clusterWide;
  return review(cluster, LOCAL_REVIEWS, spec, wanted.namespace);
}

/** Whom the API server takes our credential for, with its groups. */
export async function callerAsSubject(cluster: Cluster): Promise<Subject | undefined> {
  const status = await send<{ userInfo?: { username?: string; groups?: string[] } }>(cluster, IDENTITY_REVIEWS);
  const { username, groups = [] } = status?.userInfo ?? {};
  if (!username) return undefined;
  const subject = subjectOfUser(username);
  return subject.kind === 'User' ? { ...subject, groups } : subject;
}
