import './settings.css'
import type { ReactNode } from 'react'
import type * as T from '../../../../schemas/types.generated.ts'
import { useCanAct } from '../../data/lock.ts'
import { useSettings } from '../../data/queries.ts'
import { SETTINGS_SECTIONS, type SettingsSection } from '../../data/route.ts'
import { PageHead } from '../../ui/PageHead.tsx'
import { Failed, Loading } from '../../ui/Placeholder.tsx'
import { Segments } from '../../ui/Segments.tsx'
import { capitalised } from '../../ui/wording.ts'
import { Accounts } from '../accounts/Accounts.tsx'
import { DataSettings } from '../audit/DataSettings.tsx'
import { DeciderSettings } from '../decider/DeciderSettings.tsx'
import { UsageSettings } from '../usage/UsageSettings.tsx'
import { GeneralSettings } from './GeneralSettings.tsx'
import { LockSettings } from './LockSettings.tsx'
import { ModelSettings } from './ModelSettings.tsx'

function Section({ section, settings }: { section: SettingsSection; settings: T.Settings }): ReactNode {
  switch (section) {
    case 'model':
      return <ModelSettings />
    case 'decider':
      return <DeciderSettings saved={settings} />
    case 'usage':
      return <UsageSettings saved={settings} />
    case 'accounts':
      return <Accounts />
    case 'general':
      return <GeneralSettings saved={settings} />
    case 'lock':
      return <LockSettings saved={settings} />
    case 'data':
      return <DataSettings />
  }
}

export function Settings({ section }: { section: SettingsSection }): ReactNode {
  const { data: settings, error, refetch } = useSettings()
  const canAct = useCanAct()
  if (!settings && error)
    return <Failed title="The settings could not be loaded" error={error} onRetry={() => void refetch()} />
  return (
    <div className="page settings">
      <div className="buttons spread">
        <PageHead title="Settings" />
        <Segments
          label="Sections"
          parts={SETTINGS_SECTIONS.map((each) => ({
            label: each === 'data' ? 'Your data' : capitalised(each),
            to: { page: 'settings', section: each },
            isCurrent: each === section,
          }))}
        />
      </div>
      <fieldset className="stack" aria-label={`${capitalised(section)} settings`} disabled={!canAct}>
        {settings ? <Section section={section} settings={settings} /> : <Loading what="the settings" />}
      </fieldset>
    </div>
  )
}
