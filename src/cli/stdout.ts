import { fstatSync, writeFileSync } from 'node:fs';

/** Ends the process with `failureCode` if any of the output cannot be written. */
export function exitOnStdoutError(failureCode: number): void {
  const { stdout } = process;
  const exit = (error: NodeJS.ErrnoException) => {
    // EPIPE is not a failure: a consumer such as `head` may close the pipe early.
    if (error.code === 'EPIPE') process.exit(0);
    console.error(`unhusk: cannot write the output: ${error.message}`);
    process.exit(failureCode);
  };
  stdout.on('error', exit);
  if (!fstatSync(stdout.fd).isFile()) return;
  // Node ignores a short write to a file, which is how a full disk first shows. writeFileSync retries the rest.
  stdout._write = (chunk, _encoding, done) => {
    try {
      writeFileSync(stdout.fd, chunk);
    } catch (error) {
      exit(error as NodeJS.ErrnoException);
    }
    done();
  };
}
