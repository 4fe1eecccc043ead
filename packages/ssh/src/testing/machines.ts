import { type Machine, type MachineOptions, startMachine } from '@bowline/lab/services/machine';
import { readFileSync } from 'node:fs';
import { beforeAll, onTestFinished } from 'vitest';
import { fileWith, open, ownFolder, type SshClient } from './clients.ts';

/** A machine for this test alone. Put the test in `describeWith(machinePrograms, …)`. */
export async function ownMachine(options?: MachineOptions): Promise<Machine> {
  const machine = await startMachine(options);
  onTestFinished(machine.stop);
  return machine;
}

/** A machine that the tests of a suite share. */
export function sharedMachine(options?: MachineOptions): Machine {
  const machine = {} as Machine;
  beforeAll(async () => Object.assign(machine, await startMachine(options)).stop);
  return machine;
}

export interface MachineClientOptions {
  /** Further keys of the section, and of each host's entry. */
  section?: object;
  entry?: object;
  env?: Record<string, string>;
  /** Leaves the asking to the test. */
  confirm?: 'host';
}

/** A client that knows each machine by its name, with its sudo password. It has a new home folder, unless `env` gives one. */
export function openOnMachines(machines: Machine[], options: MachineClientOptions = {}): Promise<SshClient> {
  const variableOf = (name: string): string => `${name.toUpperCase()}_SUDO`;
  const hosts = machines.map(({ name, addr, user, identityFile }) => ({
    name,
    addr,
    user,
    identity_file: identityFile,
    sudo_password_env: variableOf(name),
    ...options.entry,
  }));
  const knownHosts = fileWith(machines.map((machine) => readFileSync(machine.knownHosts, 'utf8')).join(''));
  const passwords = Object.fromEntries(machines.map(({ name, sudoPassword }) => [variableOf(name), sudoPassword]));
  const HOME = options.env?.HOME ?? ownFolder();
  const env = { HOME, XDG_STATE_HOME: undefined, ...passwords, ...options.env };
  return open({ known_hosts: knownHosts, hosts, ...options.section }, env, options.confirm);
}
