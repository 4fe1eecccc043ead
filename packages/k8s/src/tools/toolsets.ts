import type { Tool } from '@bowline/kit';
import type { K8sConfig } from '../config.ts';
import type { K8sContext } from './define.ts';
import { k8sGet } from './k8s-get.ts';
import { k8sLogin } from './k8s-login.ts';

/** The tools that a config switches on. */
export function toolsFor(config: K8sConfig): Tool<K8sContext>[] {
  return [k8sGet, ...(config.credentials_ref ? [] : [k8sLogin])];
}
