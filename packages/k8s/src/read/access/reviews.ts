// Asks the API server for its own verdict. A review is sent as a POST, but nothing is stored.
import type { SubjectAccessReviewSpec, SubjectAccessReviewStatus } from 'kubernetes-types/authorization/v1.d.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { AUTHORIZATION, SELF_REVIEWS, sendReview } from '../../cluster/send-review.ts';
import { builtin } from '../../objects/kinds.ts';
import type { Resource } from '../../objects/resource.ts';
import { identityOf, subjectOfUser, type Subject } from '../../relations/grants.ts';
import type { Permission } from '../../relations/permissions.ts';

const REVIEWS = builtin(AUTHORIZATION, 'SubjectAccessReview', 'subjectaccessreviews', false);
const LOCAL_REVIEWS = builtin(AUTHORIZATION, 'LocalSubjectAccessReview', 'localsubjectaccessreviews');
const IDENTITY_REVIEWS = builtin('authentication.k8s.io/v1', 'SelfSubjectReview', 'selfsubjectreviews', false);

export interface Review extends SubjectAccessReviewStatus {
  /** "SubjectAccessReview" */
  kind: string;
}

async function review(cluster: Cluster, resource: Resource, spec: object, namespace?: string) {
  const status = await sendReview<SubjectAccessReviewStatus>(cluster, resource, spec, namespace);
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
  const status = await sendReview<{ userInfo?: { username?: string; groups?: string[] } }>(cluster, IDENTITY_REVIEWS);
  const { username, groups = [] } = status?.userInfo ?? {};
  if (!username) return undefined;
  const subject = subjectOfUser(username);
  return subject.kind === 'User' ? { ...subject, groups } : subject;
}
