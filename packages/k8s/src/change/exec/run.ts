import {
  formatOutput,
  messageOf,
  oneLine,
  OutputBuffer,
  plural,
  type CallContext,
  type OutputListener,
  streamOutput,
  type ToolResult,
} from '@bowline/kit';
import type { Status } from 'kubernetes-types/meta/v1.d.ts';
import { PODS } from '../../objects/kinds.ts';
import { hasStatus } from '../../cluster/api/errors.ts';
import { withQuery } from '../../cluster/api/urls.ts';
import { PodMasks } from '../../cluster/masking/pod-secrets.ts';
import { isFields, parseJsonDocument } from '../../objects/json.ts';
import type { ExecTarget } from './target.ts';

const PROTOCOLS = ['v5.channel.k8s.io', 'v4.channel.k8s.io'];
// The first byte of each WebSocket message says which stream it belongs to.
const STDOUT = 1;
const STDERR = 2;
const STATUS = 3;
const MAY_RUN = 'The command may still be running in the container.';

interface Session {
  stdout: OutputBuffer;
  stderr: OutputBuffer;
  status: string;
  ending: 'refused' | 'closed' | 'abandoned';
}

async function runOverWebSocket(
  { cluster }: ExecTarget,
  path: string,
  seconds: number,
  listener: OutputListener,
): Promise<Session> {
  const { WebSocket } = await import('undici');
  const dispatcher = await cluster.link.connection.socketDispatcher(cluster.signal);
  cluster.signal.throwIfAborted();
  const socket = new WebSocket(cluster.server.replace(/^http/, 'ws') + path, { protocols: PROTOCOLS, dispatcher });
  socket.binaryType = 'arraybuffer';
  const session: Session = { stdout: new OutputBuffer(), stderr: new OutputBuffer(), status: '', ending: 'refused' };
  socket.addEventListener('open', () => {
    session.ending = 'closed';
  });
  socket.addEventListener('message', ({ data }) => {
    const frame = Buffer.from(data as ArrayBuffer);
    if (frame[0] === STDOUT) session.stdout.write(frame.subarray(1));
    else if (frame[0] === STDERR) session.stderr.write(frame.subarray(1));
    else if (frame[0] === STATUS) session.status += frame.toString('utf8', 1);
  });
  const ended = new Promise<Session>((resolve) => {
    const finish = (ending: Session['ending']): void => {
      clearTimeout(timer);
      cluster.signal.removeEventListener('abort', abandon);
      resolve({ ...session, ending });
    };
    const abandon = (): void => {
      finish('abandoned');
      socket.close();
    };
    const timer = setTimeout(abandon, seconds * 1000);
    cluster.signal.addEventListener('abort', abandon);
    socket.addEventListener('close', () => finish(session.ending));
  });
  return streamOutput(ended, [session.stdout, session.stderr], listener);
}

/** A refused WebSocket gives no reason. A plain request to the same URL gives the reason, and runs nothing. */
async function whyRefused({ cluster }: ExecTarget, path: string): Promise<Error> {
  const error = await cluster.link.connection.json(path, {}, cluster.signal).catch((failure: unknown) => failure);
  const isReason = error instanceof Error && !(hasStatus(error, 400) && /upgrade/i.test(error.message));
  const reason = isReason
    ? messageOf(error)
    : 'The WebSocket was refused. The role needs both get and create on pods/exec, and a proxy must let WebSockets through.';
  return new Error(`The command was not started. ${reason}`);
}

function describeEnding({ status: text, ending }: Session, seconds: number): { line: string; isSuccess: boolean } {
  const document = parseJsonDocument(text);
  if (!isFields(document)) {
    const what =
      ending === 'abandoned'
        ? `Stopped waiting, with a limit of ${plural(seconds, 'second')}`
        : 'The connection was lost';
    return { line: `${what}. ${MAY_RUN}`, isSuccess: false };
  }
  const { status, message = '', details }: Status = document;
  const code = status === 'Success' ? '0' : details?.causes?.find(({ reason }) => reason === 'ExitCode')?.message;
  return {
    line: code ? `exit code ${code}` : `The command could not run: ${oneLine(message)}`,
    isSuccess: code === '0',
  };
}

export async function runCommand(
  target: ExecTarget,
  command: string[],
  seconds: number,
  output: Pick<CallContext, 'maxBytes' | 'progress'>,
): Promise<ToolResult> {
  const { cluster, pod, container } = target;
  const { redactor, caveats } = await new PodMasks(cluster).forPod(pod).catch((error: unknown) => {
    throw new Error(`The command was not started: ${messageOf(error)}`);
  });
  const { name, namespace } = pod.metadata;
  const route = await cluster.pathOf({ resource: PODS, namespace, name, subresource: 'exec' });
  const path = withQuery(route, { container, command, stdout: true, stderr: true });
  const session = await runOverWebSocket(target, path, seconds, { redactor, progress: output.progress });
  if (session.ending === 'refused') throw await whyRefused(target, path);
  const { line, isSuccess } = describeEnding(session, seconds);
  const text = formatOutput(
    [redactor.redact(line), ...caveats.map((caveat) => `Note: ${caveat}.`)].join('\n'),
    { stdout: session.stdout, stderr: session.stderr },
    redactor,
    output.maxBytes,
  );
  return isSuccess ? { text } : { text, failure: 'failed' };
}
