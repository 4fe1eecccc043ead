import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { Program, type ProgramOptions } from '../sources/program.ts';
import { isJsonObject } from '../sources/source.ts';

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    const message: unknown = JSON.parse(line);
    return isJsonObject(message) && message.jsonrpc === '2.0' ? (message as JSONRPCMessage) : undefined;
  } catch {
    return undefined;
  }
}

/** In place of the SDK's, which ends only the child itself and passes variables on unasked. Junk lines are skipped. */
export class ProgramTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How the program ended, once it has. */
  ending: string | undefined;
  readonly #program: Program;

  constructor(options: ProgramOptions) {
    this.#program = new Program(options, (line) => {
      const message = messageIn(line);
      if (message) this.onmessage?.(message);
    });
  }

  async start(): Promise<void> {
    void this.#program.ended.then((how) => {
      this.ending = how;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#program.writeLine(JSON.stringify(message));
  }

  close(): Promise<void> {
    return this.#program.stop();
  }
}
