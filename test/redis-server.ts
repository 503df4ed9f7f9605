import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** A Redis server on loopback that writes an append-only file in `directory`. */
export class RedisServer {
  readonly url: string;
  readonly port: number;
  readonly #arguments: string[];
  #child: ChildProcess | undefined;

  private constructor(port: number, directory: string, isAppendOnly: boolean) {
    this.port = port;
    this.url = `redis://127.0.0.1:${port}`;
    this.#arguments = [
      '--bind',
      '127.0.0.1',
      '--port',
      String(port),
      '--dir',
      directory,
      '--appendonly',
      isAppendOnly ? 'yes' : 'no',
    ];
  }

  /** Without `isAppendOnly`, the server loads `dump.rdb` from `directory`. */
  static async start(directory: string, isAppendOnly = true): Promise<RedisServer> {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const server = new RedisServer((probe.address() as AddressInfo).port, directory, isAppendOnly);
    await once(probe.close(), 'close');
    await server.restart();
    return server;
  }

  /** Kills the server with SIGKILL if it is running, then starts it. */
  async restart(): Promise<void> {
    await this.kill();
    const child = spawn('redis-server', this.#arguments);
    this.#child = child;
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.on('error', reject).on('exit', () => reject(new Error(`redis-server exited:\n${log}`)));
      child.stdout.on('data', (chunk) => {
        log += chunk;
        if (log.includes('Ready to accept connections')) resolve();
      });
    });
  }

  runCommand(...words: (string | number)[]): string {
    return execFileSync('redis-cli', ['-p', this.port, ...words].map(String), { encoding: 'utf8' });
  }

  async kill(): Promise<void> {
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'exit');
    this.#child = undefined;
  }
}
