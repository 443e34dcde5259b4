; The app registers its toast activator and its login item itself. Only the uninstaller can take them away.
!define TOAST_ACTIVATOR "{B5B62BD6-8158-4BF3-B15F-4A7AF89882A2}"

!macro customUnInstall
  ${ifNot} ${isUpdated}
    DeleteRegKey HKCU "Software\Classes\CLSID\${TOAST_ACTIVATOR}"
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
  ${endIf}
!macroend
