import { builtin } from '../objects/kinds.ts';
import { apiVersionOf, type Resource } from '../objects/resource.ts';
import { hasStatus, unexpectedReply } from './api/errors.ts';
import { collectionPath } from './api/urls.ts';
import type { Cluster } from './cluster.ts';

export const AUTHORIZATION = 'authorization.k8s.io/v1';
export const SELF_REVIEWS = builtin(AUTHORIZATION, 'SelfSubjectAccessReview', 'selfsubjectaccessreviews', false);

/**
 * Undefined if we may not ask, or the server is too old to be asked. The scope was checked on what the review is about,
 * so `enabled_resource_kinds` need not list the review's own kind.
 */
export async function sendReview<Status>(cluster: Cluster, resource: Resource, spec?: object, namespace?: string) {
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
