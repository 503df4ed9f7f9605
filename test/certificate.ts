import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Creates a private CA and a certificate signed by it for `localhost` and 127.0.0.1, for `serveSite`. */
export function makeCertificate(): { ca: string; key: string; cert: string } {
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-tls-'));
  const issueCertificate = (name: string, extraArguments = '') => {
    const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${extraArguments}`;
    execFileSync('openssl', command.trim().split(' '), { cwd: directory, stdio: 'pipe' });
  };
  const readPem = (name: string) => readFileSync(join(directory, name), 'utf8');
  try {
    issueCertificate('ca');
    issueCertificate('site', '-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost,IP:127.0.0.1');
    return { ca: readPem('ca.pem'), key: readPem('site.key'), cert: readPem('site.pem') };
  } finally {
    rmSync(directory, { recursive: true });
  }
}
