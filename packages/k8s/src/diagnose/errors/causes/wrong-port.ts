// A call to a port, or over a protocol, that the Service does not have. Either side may be the one at fault.
import type { Service } from '../../../objects/kinds.ts';
import { formatAddress, parseAddress } from '../../../relations/address.ts';
import type { Call } from '../../../relations/calls.ts';
import { templateOf } from '../../../relations/owners.ts';
import { declaredPortsOf, isSidePort } from '../../../relations/ports.ts';
import type { Block } from '../../../relations/reach.ts';
import { podMakersBehind } from '../../../relations/traffic.ts';
import { refOf } from '../../../objects/object-ref.ts';
import type { Cause, Fix } from '../../finding.ts';
import { patchFix } from '../../fixes.ts';
import type { Snapshot } from '../../snapshot.ts';
import type { LoggedError } from '../logged-errors.ts';
import { settingFix } from '../setting-fix.ts';
import { sourceOf, type Target } from '../targets.ts';
import { changeBefore, changesToService } from './recent-change.ts';

type WrongPort = Extract<Block, { kind: 'wrong-port' }>;
type PortBlock = Extract<Block, { kind: 'wrong-port' | 'wrong-protocol' }>;

/** Whether the Service's port is plainly for something else than the call: for metrics, or with or without TLS. */
function servesSomethingElse({ port, meant = 0, ports }: WrongPort, { host }: Call): boolean {
  const own = ports.find((one) => one.port === meant);
  if (own?.targetPort === port) return false;
  if (isSidePort({ name: own?.name, containerPort: meant })) return true;
  const beforeHost = host.setting.text.slice(Math.max(host.start - 300, 0), host.start);
  const scheme = /([a-z][a-z\d+]*):\/\/[^/]*$/.exec(beforeHost)?.[1] ?? '';
  if (/^(?:http|ws)s?$/.test(scheme)) return scheme.endsWith('s') !== [443, 8443].includes(meant);
  // A database's usual port is unlikely to be a slip.
  return parseAddress(`${scheme}://host`)?.port === port;
}

function portFix(block: WrongPort, { address, call }: Target, error: LoggedError, snapshot: Snapshot): Fix | undefined {
  const port = block.meant;
  if (port === undefined || !call || call.address.port !== address.port) return undefined;
  if (servesSomethingElse(block, call)) return undefined;
  const summary = `Call port ${port}`;
  if (call.port) return settingFix(summary, error, call.port, `${port}`, snapshot);
  return settingFix(summary, error, { ...call.host, start: call.host.end }, `:${port}`, snapshot);
}

/** The Service is at fault if both the caller and the pods behind it use the other protocol. */
function protocolFix(
  { port, ports }: PortBlock,
  { address }: Target,
  service: Service,
  snapshot: Snapshot,
): Fix | undefined {
  const index = ports.findIndex((own) => own.port === port);
  const target = ports[index]?.targetPort ?? port;
  const specs = podMakersBehind(service, snapshot).flatMap((maker) => templateOf(maker)?.spec ?? []);
  const declared = specs
    .flatMap((spec) => declaredPortsOf(spec))
    .filter(({ name, containerPort }) => [name, containerPort].includes(target));
  const isSettled = declared.length > 0 && declared.every(({ protocol = 'TCP' }) => protocol === address.protocol);
  const patch = [{ op: 'replace', path: `/spec/ports/${index}/protocol`, value: address.protocol }];
  return isSettled ? patchFix(`Serve port ${port} over ${address.protocol}`, service, patch, 'json') : undefined;
}

export function wrongPort(
  block: PortBlock,
  service: Service,
  target: Target,
  error: LoggedError,
  snapshot: Snapshot,
): Cause {
  const common = {
    rule: block.kind,
    detail: target.address.host,
    next: `Make the caller and Service ${service.metadata.name} agree.`,
  };
  const serviceFix = block.kind === 'wrong-protocol' ? protocolFix(block, target, service, snapshot) : undefined;
  // If the caller worked until the Service was changed, it is not the caller that should be changed to fit.
  const change = changeBefore(error, changesToService(service, snapshot), snapshot);
  if (serviceFix ?? change) {
    const cause = `it is called at ${formatAddress(target.address)}, but ${block.reason}`;
    return { ...common, object: refOf(service), cause, evidence: [change?.cause.cause], fix: serviceFix };
  }
  return {
    ...common,
    cause: `it calls ${formatAddress(target.address)}${sourceOf(target)}, but ${block.reason}`,
    mayBeRollout: true,
    fix: block.kind === 'wrong-port' ? portFix(block, target, error, snapshot) : undefined,
  };
}
