import type { Backend } from '@bowline/kit/serve';
import { mayWriteSomewhere } from '../cluster/scope.ts';
import type { K8sConfig } from '../config.ts';
import { argocdAppList } from './argocd-app-list.ts';
import { argocdAppSync } from './argocd-app-sync.ts';
import type { K8sContext } from './define.ts';
import { granularReads } from './granular-reads.ts';
import { granularWrites } from './granular-writes.ts';
import { helmHistory } from './helm-history.ts';
import { helmList } from './helm-list.ts';
import { k8sAccess } from './k8s-access.ts';
import { k8sApply } from './k8s-apply.ts';
import { k8sChanges } from './k8s-changes.ts';
import { k8sDiagnose } from './k8s-diagnose.ts';
import { k8sExec } from './k8s-exec.ts';
import { k8sGetResources } from './k8s-get-resources.ts';
import { k8sGet } from './k8s-get.ts';
import { k8sLogin } from './k8s-login.ts';
import { k8sMetrics } from './k8s-metrics.ts';
import { k8sPlan } from './k8s-plan.ts';
import { k8sReach } from './k8s-reach.ts';
import { k8sWait } from './k8s-wait.ts';
import { kustomizeBuild } from './kustomize-build.ts';

/** The tools that a config switches on. */
export function toolsetFor(config: K8sConfig): Pick<Backend<K8sContext>, 'tools' | 'routes'> {
  if (config.toolset === 'health') return { tools: [k8sGetResources], routes: { '/resources': k8sGetResources.name } };
  if (config.from !== undefined) return { tools: [k8sDiagnose] };
  const isGranular = config.toolset === 'granular';
  const reads = [k8sDiagnose, ...(isGranular ? granularReads() : [k8sGet]), k8sChanges, k8sReach, k8sAccess, k8sWait];
  const writes = [k8sPlan, ...(isGranular ? granularWrites() : [k8sApply]), k8sExec, argocdAppSync];
  const tools = [
    ...reads,
    ...(config.prometheus === false ? [] : [k8sMetrics]),
    helmList,
    helmHistory,
    kustomizeBuild,
    argocdAppList,
    ...(mayWriteSomewhere(config) ? writes : []),
    ...(config.credentials_ref ? [] : [k8sLogin]),
  ];
  return { tools };
}
