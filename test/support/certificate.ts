import { generateKeyPairSync, randomBytes, randomUUID } from 'node:crypto'
import { isIP } from 'node:net'
import forge from 'node-forge'

/** A fresh self-signed certificate for one host name or address. Nothing trusts it until a test says so. */
export function certificateFor(host: string) {
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const key = String(pair.privateKey.export({ type: 'pkcs1', format: 'pem' }))
  const certificate = forge.pki.createCertificate()
  // Trust is looked up by subject, so each needs a name of its own.
  const name = [{ name: 'commonName', value: randomUUID() }]
  certificate.publicKey = forge.pki.publicKeyFromPem(String(pair.publicKey.export({ type: 'spki', format: 'pem' })))
  certificate.serialNumber = `01${randomBytes(8).toString('hex')}`
  certificate.validity.notBefore = new Date(Date.now() - 86_400_000)
  certificate.validity.notAfter = new Date(Date.now() + 86_400_000)
  certificate.setSubject(name)
  certificate.setIssuer(name)
  certificate.setExtensions([
    { name: 'subjectAltName', altNames: [isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }] },
  ])
  certificate.sign(forge.pki.privateKeyFromPem(key), forge.md.sha256.create())
  return { key: Buffer.from(key), cert: Buffer.from(forge.pki.certificateToPem(certificate)) }
}
