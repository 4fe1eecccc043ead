// Runs a command through sudo. The password is sent only in answer to sudo's own prompt, and the command's input only
// once the command has started. So a sudo that needs no password cannot pass one on to the command.
import { randomBytes } from 'node:crypto';
import { oneLine, quoteWord } from '@bowline/kit';
import type { Sudo } from './sudo.ts';

/** Of what sudo and the login scripts print before the command starts, this much is kept. */
const KEPT_BYTES = 64 * 1024;

export interface DialogueActions {
  send(text: string): void;
  /** Ends the input, so that sudo gives up. */
  giveUp(): void;
  /** The command has started, and may have its input. */
  begin(): void;
}

/** Reads what sudo prints before one command starts, and answers it. */
export class SudoDialogue {
  readonly #password: string | undefined;
  readonly #mark = `bowline-${randomBytes(6).toString('hex')}`;
  /** As Latin-1, which has one character for each byte. */
  #heard = '';
  #prompts = 0;
  #hasStarted = false;

  constructor({ password }: Sudo) {
    this.#password = password;
  }

  get hasStarted(): boolean {
    return this.#hasStarted;
  }

  get passwordWasRefused(): boolean {
    return this.#prompts > 1 && !this.#hasStarted;
  }

  /**
   * The command line for the login shell. The command stands in it in full, and so in sudo's log too. Neither of the
   * two signs is spelt as it will be printed, since sudo's errors and a shell's `set -x` repeat this line.
   */
  commandLine(command: string): string {
    // With -k, sudo keeps no ticket by which a later command on this connection could become root.
    const options = this.#password === undefined ? '-n' : `-k -S -p ${this.#mark}%%asks`;
    const starter = `printf %s%s ${this.#mark} :starts >&2; exec "$0" -c "$(printf "%s\\n" "$@")"`;
    const lines = command.split('\n').map(quoteWord).join(' ');
    return `exec sudo ${options} -- sh -c ${quoteWord(starter)} "$SHELL" ${lines}`;
  }

  /** Takes the next piece of the stream that sudo writes to. Gives the part of it that is the command's own. */
  hear(chunk: Buffer, actions: DialogueActions): Buffer {
    if (this.#hasStarted) return chunk;
    const heard = this.#heard + chunk.toString('latin1');
    const start = `${this.#mark}:starts`;
    const startsAt = heard.indexOf(start);
    if (startsAt >= 0) {
      this.#hasStarted = true;
      actions.begin();
      return Buffer.from(heard.slice(startsAt + start.length), 'latin1');
    }
    const prompt = `${this.#mark}%asks`;
    this.#heard = heard.replaceAll(prompt, '').slice(-KEPT_BYTES);
    if (heard.includes(prompt)) this.#answerPrompt(actions);
    return Buffer.alloc(0);
  }

  /** The password is tried once: several failures lock an account. */
  #answerPrompt(actions: DialogueActions): void {
    this.#prompts++;
    if (this.#prompts === 1) actions.send(`${this.#password}\n`);
    else actions.giveUp();
  }

  /** Why sudo ended without starting the command. */
  refusal(): string {
    const start = 'sudo did not run the command';
    if (this.passwordWasRefused)
      return `${start}: it did not accept the password from sudo_password_env, or asked for more.`;
    const said = Buffer.from(this.#heard, 'latin1').toString();
    if (said.includes('a password is required')) {
      return `${start}: it needs a password. The user can name a variable that holds it, in sudo_password_env of this host. Never ask for the password itself.`;
    }
    if (said.includes('must have a tty'))
      return `${start}: this host's sudoers has requiretty, so only ssh with pty can use it.`;
    if (said.includes('is not allowed to execute')) {
      return `${start}: this user may not run a shell through it. If sudoers allows single commands, write "sudo -n COMMAND" and leave sudo out.`;
    }
    const lastLine = oneLine(said.trim().split('\n').at(-1) ?? '');
    return `${start}: ${lastLine || 'it gave no reason.'}`;
  }
}
