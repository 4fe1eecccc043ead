// MCP 2026-07-28 dropped the `initialize` handshake. This recognises a server that speaks nothing older.
import { listSome } from '@bowline/kit';
import { ErrorCode, LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const FIRST_WITHOUT_HANDSHAKE = '2026-07-28';
const HEADER_MISMATCH = -32_020;
const UNSUPPORTED_PROTOCOL_VERSION = -32_022;
const CODES_OF_A_NEWER_SERVER: readonly number[] = [
  HEADER_MISMATCH,
  UNSUPPORTED_PROTOCOL_VERSION,
  ErrorCode.MethodNotFound,
];

const rpcError = z.object({
  code: z.number(),
  message: z.string(),
  data: z
    .object({ supported: z.array(z.iso.date()) })
    .optional()
    .catch(undefined),
});

function whatItSpeaks({ code, message, data }: z.output<typeof rpcError>): string | undefined {
  const supported = data?.supported ?? [];
  if (supported.includes(LATEST_PROTOCOL_VERSION)) return undefined;
  if (supported.length > 0) return `It speaks only MCP ${listSome(supported)}`;
  // The specification asks a server to name its versions, but leaves the error's code to it.
  const seemsNewer = CODES_OF_A_NEWER_SERVER.includes(code) || message.includes(FIRST_WITHOUT_HANDSHAKE);
  if (!seemsNewer) return undefined;
  return `It refused the handshake with error ${code}, so it seems to speak only MCP ${FIRST_WITHOUT_HANDSHAKE} or later`;
}

/** An error that names the mismatch, if this JSON-RPC error in answer to `initialize` shows one. */
export function versionMismatch(answer: unknown): Error | undefined {
  const error = rpcError.safeParse(answer).data;
  const speaks = error && whatItSpeaks(error);
  if (!speaks) return undefined;
  return new Error(
    `${speaks}, and Bowline speaks ${LATEST_PROTOCOL_VERSION} and earlier. Set the server to accept ${LATEST_PROTOCOL_VERSION} too.`,
  );
}
