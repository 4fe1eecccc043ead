/** What ssh2 tells of the server only in its debug lines. */
export class ServerNotes {
  software = '';
  /** sshd announces a command that a key or a certificate forces, but only after the login. */
  forcesCommand = false;
  /** The kinds of algorithm are agreed on one by one, so after a failure these are of the kind that failed. */
  lastAlgorithms: string[] = [];

  read(line: string): void {
    this.software ||= /^Remote ident: 'SSH-[\d.]+-([^\s']+)/.exec(line)?.[1] ?? '';
    this.forcesCommand ||= /^Debug output from server: .*(?:key options:.* command\b|Forced command)/.test(line);
    const algorithms = /^Handshake: \(remote\) [^:]+: (.*)/.exec(line)?.[1];
    if (algorithms !== undefined) this.lastAlgorithms = algorithms.split(',');
  }
}
