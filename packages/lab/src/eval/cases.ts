// What is evaluated: the test incidents, and each of the demo's faults alone.
import { createHash } from 'node:crypto';
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';
import { deployShop, type ShopFault } from '../demo/shop.ts';
import { LOOPBACK } from '../incidents/catalog/words.ts';
import { type Answer, type Incident, INCIDENTS, stageIncident } from '../incidents/index.ts';
import type { Symptom } from '../incidents/incident.ts';
import { Stage } from '../incidents/stage.ts';
import type { Defer } from '../process/teardown.ts';

export interface Case extends Pick<Incident, 'name' | 'asked' | 'answer' | 'symptom'> {
  /** Returns once the fault shows. */
  stage(cluster: Cluster, defer: Defer): Promise<Stage>;
  /** Throws if the fault is still there in a way that the symptom does not show. */
  requireRepaired?(cluster: Cluster, namespace: string): Promise<void>;
}

function incidentCase(incident: Incident): Case {
  return {
    ...incident,
    async stage(cluster, defer) {
      const { stage, stop } = await stageIncident(cluster, incident, { isBroken: true });
      defer(stop);
      return stage;
    },
  };
}

const SHOP_SYMPTOM: Symptom = { app: 'orders', container: 'orders', broken: /not paid/, healthy: /order paid/ };

function shopCase(fault: ShopFault, answer: Answer): Case {
  return {
    name: `shop-${fault}`,
    answer,
    symptom: SHOP_SYMPTOM,
    async stage(cluster, defer) {
      const stage = await Stage.open(cluster, 'apps', defer);
      await deployShop(cluster, stage.namespace, [fault]);
      return stage;
    },
    async requireRepaired(cluster, namespace) {
      const slices = ['endpointslices', '-n', namespace, '-l', `kubernetes.io/service-name=${fault}`];
      const ready = await kubectlOf(cluster)(['get', ...slices, '-o', 'jsonpath={..conditions.ready}']);
      if (!ready.includes('true')) throw new Error(`The Service ${fault} has no ready endpoint.`);
    },
  };
}

const SHOP_CASES = [
  shopCase('checkout', { objects: ['Deployment/checkout'], words: [/CURRENCY|\beuro\b/i] }),
  shopCase('catalog', { objects: ['ConfigMap/settings', 'Deployment/catalog'], words: [/PAGE_SIZE/] }),
  shopCase('storefront', { objects: ['Service/storefront'], words: [/selector|store-front/i] }),
  shopCase('payments', { objects: ['Deployment/payments'], words: [LOOPBACK] }),
];

const hashOf = (name: string): number => createHash('sha256').update(name).digest().readUInt32BE();

export const PARTS = ['tuning', 'held-out'] as const;

/** About a third of the cases are kept out of tuning. The name alone decides, so a new case moves no other. */
export const partOf = (name: string): (typeof PARTS)[number] => (hashOf(name) % 3 === 0 ? 'held-out' : 'tuning');

/** Those that can be repaired come first. Beyond that the order is arbitrary, so that a short run picks no favourites. */
function inRunningOrder(first: Case, second: Case): number {
  return Number(!first.symptom) - Number(!second.symptom) || hashOf(first.name) - hashOf(second.name);
}

export const CASES: Case[] = [...INCIDENTS.map(incidentCase), ...SHOP_CASES].sort(inRunningOrder);
