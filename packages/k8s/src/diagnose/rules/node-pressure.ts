import type { Node } from '../../objects/kinds.ts';
import { conditionsOf, formatCondition } from '../../objects/object.ts';
import { isBadCondition } from '../../objects/workloads/conditions.ts';
import { refOf } from '../../objects/object-ref.ts';
import type { Cause } from '../finding.ts';

export function nodePressure(node: Node): Cause | undefined {
  const alarms = conditionsOf(node).filter((condition) => condition.status === 'True' && isBadCondition(condition));
  if (alarms.length === 0) return undefined;
  return {
    rule: 'node-pressure',
    severity: 'error',
    object: refOf(node),
    cause: `reports ${alarms.map(({ type }) => type).join(' and ')}`,
    evidence: alarms.map(formatCondition),
    next: 'Find what uses the node up: if you have ssh_diagnose, run it on the machine. Under pressure it evicts pods and takes no new ones.',
  };
}
