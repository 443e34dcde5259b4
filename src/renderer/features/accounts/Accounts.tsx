import './accounts.css'
import { KeyRound, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { AccountView, ConnectionView, SetupView } from '../../../../schemas/views.ts'
import { useCanAct } from '../../data/lock.ts'
import { useConnections, useModelSetup } from '../../data/queries.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Loading } from '../../ui/Placeholder.tsx'
import { AccountRow } from './AccountRow.tsx'
import { AccountSheet } from './AccountSheet.tsx'
import { ImportSheet } from './ImportSheet.tsx'

function ConnectionAccounts({ connection, setup }: { connection: ConnectionView; setup: SetupView }): ReactNode {
  const { name, label, accounts } = connection
  const { noun, presets, importsFrom } = setup
  const [editing, setEditing] = useState<{ account?: AccountView } | null>(null)
  const [importing, setImporting] = useState(false)
  const canAct = useCanAct()
  const kinds = presets.flatMap((preset) => (preset.fields.length > 0 ? preset.label : []))
  return (
    <section className="panel accounts" aria-label={label}>
      <header className="buttons spread">
        <h2>{label}</h2>
        {canAct && (
          <div className="buttons">
            {importsFrom && (
              <Button look="quiet" onPress={() => setImporting(true)}>
                Import {noun}s
              </Button>
            )}
            <Button icon={Plus} onPress={() => setEditing({})}>
              Add {noun}
            </Button>
          </div>
        )}
      </header>
      {accounts.length === 0 ? (
        <p className="muted">
          No {noun} yet. {kinds.length > 1 && `Choose from: ${kinds.join(', ')}.`}
        </p>
      ) : (
        <ul>
          {accounts.map((account) => (
            <AccountRow key={account.id} setup={setup} account={account} onChange={() => setEditing({ account })} />
          ))}
        </ul>
      )}
      {editing && (
        <AccountSheet connection={name} setup={setup} account={editing.account} onClose={() => setEditing(null)} />
      )}
      {importing && importsFrom && (
        <ImportSheet connection={name} noun={noun} source={importsFrom} onClose={() => setImporting(false)} />
      )}
    </section>
  )
}

export function Accounts(): ReactNode {
  const { data: connections, error } = useConnections()
  const keptIn = useModelSetup().data?.secretsKeptIn
  if (!connections) return error ? <Refusal error={error} /> : <Loading what="the accounts" />
  return (
    <>
      <p className="muted">
        A job reads only the accounts, folders and servers that you give it, and changes nothing without your approval.
      </p>
      {connections.map(
        (connection) =>
          connection.setup && (
            <ConnectionAccounts key={connection.name} connection={connection} setup={connection.setup} />
          ),
      )}
      {keptIn === 'memory' && (
        <Notice tone="caution" icon={KeyRound} title="Passwords are held only in memory">
          There is no keychain to keep them in here. After each start, choose Change and enter them again.
        </Notice>
      )}
      {keptIn === 'keychain' && (
        <Notice icon={KeyRound}>Passwords are protected by this computer’s keychain. The agent never sees them.</Notice>
      )}
    </>
  )
}
