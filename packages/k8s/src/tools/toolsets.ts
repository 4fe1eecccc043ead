import type { Tool } from '@bowline/kit';
import { mayWriteSomewhere } from '../clusters/scope.ts';
import type { K8sConfig } from '../config.ts';
import type { K8sContext } from './define.ts';
import { k8sApply } from './k8s-apply.ts';
import { k8sDiagnose } from './k8s-diagnose.ts';
import { k8sExec } from './k8s-exec.ts';
import { k8sGet } from './k8s-get.ts';
import { k8sLogin } from './k8s-login.ts';
import { k8sPlan } from './k8s-plan.ts';
import { k8sWait } from './k8s-wait.ts';

/** The tools that a config switches on. */
export function toolsFor(config: K8sConfig): Tool<K8sContext>[] {
  if (config.from !== undefined) return [k8sDiagnose];
  return [
    k8sDiagnose,
    k8sGet,
    k8sWait,
    ...(mayWriteSomewhere(config) ? [k8sPlan, k8sApply, k8sExec] : []),
    ...(config.credentials_ref ? [] : [k8sLogin]),
  ];
}
