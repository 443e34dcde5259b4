// Mails for tests to deliver.
import { randomUUID } from 'node:crypto'

export interface Sample {
  from: string
  to?: string
  subject?: string
  text?: string
  /** With its angle brackets, as is `inReplyTo`. */
  messageId?: string
  inReplyTo?: string
  headers?: Record<string, string>
  attachments?: { name: string; type: string; content: string | Uint8Array }[]
}

const crlf = (lines: string[]) => `${lines.join('\n')}\n`.replaceAll(/\r?\n/g, '\r\n')

export function rawMail({ from, to, subject, text = 'Hello.', messageId, inReplyTo, headers, attachments }: Sample) {
  const plain = 'text/plain; charset=utf-8'
  const all = {
    From: from,
    To: to ?? 'me@home.test',
    Subject: subject ?? 'Hello',
    Date: new Date().toUTCString(),
    'Message-ID': messageId ?? `<${randomUUID()}@sample.test>`,
    ...(inReplyTo && { 'In-Reply-To': inReplyTo, References: inReplyTo }),
    'MIME-Version': '1.0',
    'Content-Type': attachments ? 'multipart/mixed; boundary=sample-part' : plain,
    ...headers,
  }
  const parts = attachments?.flatMap(({ name, type, content }) => [
    '--sample-part',
    `Content-Type: ${type}`,
    `Content-Disposition: attachment; filename="${name}"`,
    'Content-Transfer-Encoding: base64',
    '',
    Buffer.from(content).toString('base64').replaceAll(/.{76}/g, '$&\n'),
  ])
  const body = parts ? ['--sample-part', `Content-Type: ${plain}`, '', text, ...parts, '--sample-part--'] : [text]
  return crlf([...Object.entries(all).map(([name, value]) => `${name}: ${value}`), '', ...body])
}

/** An RFC 3464 report. As with many servers, only the returned original says which mail it is about. */
export function deliveryReport(original: string, sender: string, recipient: string, action = 'failed') {
  const failed = action === 'failed'
  return rawMail({
    from: 'Mail Delivery System <MAILER-DAEMON@home.test>',
    to: sender,
    subject: failed ? 'Undelivered Mail Returned to Sender' : 'Delivery report',
    headers: {
      'Auto-Submitted': 'auto-replied',
      'Content-Type': 'multipart/report; report-type=delivery-status; boundary=report-part',
    },
    text: [
      '--report-part\nContent-Type: text/plain\n',
      `Delivery to ${recipient}: ${action}.`,
      '--report-part\nContent-Type: message/delivery-status\n',
      'Reporting-MTA: dns; home.test\n',
      `Final-Recipient: rfc822; ${recipient}\nAction: ${action}`,
      failed ? 'Status: 5.1.1\nDiagnostic-Code: smtp; 550 5.1.1 User unknown\n' : 'Status: 4.4.1\n',
      '--report-part\nContent-Type: message/rfc822\n',
      original,
      '--report-part--',
    ].join('\n'),
  })
}
