import './audit.css'
import { OctagonAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Verification } from '../../../../schemas/history-views.ts'
import { actorWords } from '../../../../schemas/wording.ts'
import { Text } from '../../ui/Text.tsx'
import { capitalised, fullTime } from '../../ui/wording.ts'

interface Props {
  verification: Verification
  subject: 'the record' | 'this bundle'
  /** More terms for the list. */
  children?: ReactNode
}

function Fingerprint({ children }: { children: string }): ReactNode {
  return (
    <code>
      <Text>{children}</Text>
    </code>
  )
}

export function Verdict({ verification: { problem, entries, signer, restores }, subject, children }: Props): ReactNode {
  return (
    <div className="verdict-block stack">
      <div className="verdict-head" role={problem ? 'alert' : 'status'}>
        <span className="emblem" data-tone={problem ? 'bad' : 'good'}>
          {problem ? <OctagonAlert /> : <ShieldCheck />}
        </span>
        <div>
          <h2>{`${capitalised(subject)} ${problem ? 'failed its check' : 'is intact'}`}</h2>
          <p className="muted">
            <Text>{problem?.message ?? 'No signed entry was changed, removed or reordered.'}</Text>
          </p>
        </div>
      </div>
      <dl className="terms">
        {problem ? (
          problem.seq !== null && (
            <div>
              <dt>First bad entry</dt>
              <dd>Number {problem.seq.toLocaleString('en-US')}</dd>
            </div>
          )
        ) : (
          <div>
            <dt>Entries checked</dt>
            <dd>{entries.toLocaleString('en-US')}</dd>
          </div>
        )}
        <div>
          <dt>Signer’s fingerprint</dt>
          <dd>{signer === null ? 'Not established' : <Fingerprint>{signer}</Fingerprint>}</dd>
        </div>
        {restores?.map((restore, index) => (
          <div key={index}>
            <dt>Restored</dt>
            <dd>
              <Text>{`${fullTime(restore.at)}, by ${actorWords(restore.by)}`}</Text>
              <p className="muted">
                From a backup made on {fullTime(restore.backupMadeAt)} and signed by{' '}
                {restore.signer === signer ? 'the same key' : <Fingerprint>{restore.signer}</Fingerprint>}. What
                happened between those times is not on this record.
              </p>
            </dd>
          </div>
        ))}
        {children}
      </dl>
    </div>
  )
}
