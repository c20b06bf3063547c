; The Windows installer. build.py gives it VERSION, STAGE, PYTHON_DLL and OUTPUT.
; It never touches the campaign, which lives in another folder.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh

; The only folder that is ever removed whole has a name that nothing of the user's would have.
!define RUNTIME "$INSTDIR\forumbridge-runtime"
!define SHORTCUT '"${RUNTIME}\shortcut.pyw"'
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Forumbridge"

Name "Forumbridge"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Forumbridge"
InstallDirRegKey HKCU "${KEY}" "InstallLocation"
BrandingText "Forumbridge ${VERSION}"

Var WasRunning

!define MUI_ICON "forumbridge.ico"
!define MUI_UNICON "forumbridge.ico"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "Forumbridge"
!define MUI_LANGDLL_INFO "Langue / Language"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "$(OptionsText)"
!define MUI_WELCOMEPAGE_TEXT "$(WelcomeText)"
!define MUI_FINISHPAGE_TEXT "$(FinishText)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "$(OpenNow)"
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(UninstallText)"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The first is for a Windows in any third language.
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "French"
!insertmacro MUI_RESERVEFILE_LANGDLL

!macro Say name french english
  LangString ${name} ${LANG_FRENCH} "${french}"
  LangString ${name} ${LANG_ENGLISH} "${english}"
!macroend

!insertmacro Say WelcomeText \
  "Forumbridge lance les dés et tient les fiches de votre partie par forum.$\n$\nIl s'installe pour vous seul, sans droits d'administrateur. Si vous avez déjà une campagne, elle est gardée." \
  "Forumbridge rolls the dice and keeps the sheets of your play-by-post game.$\n$\nIt installs for you alone, with no administrator's rights. If you already have a campaign, it is kept."
!insertmacro Say OptionsText \
  "Le bot ne répond que lorsque Forumbridge tourne. S'il démarre avec Windows, vous n'avez pas à y penser." \
  "The bot answers only while Forumbridge is running. If it starts with Windows, you need not think of it."
!insertmacro Say FinishText \
  "Le raccourci Forumbridge ouvre votre page dans le navigateur.$\n$\nQuand l'ordinateur est en veille ou éteint, les balises attendent : le bot répond à toutes à son retour." \
  "The Forumbridge shortcut opens your page in the browser.$\n$\nWhile the computer sleeps or is off, tags wait: the bot answers them all once it is back."
!insertmacro Say OpenNow "Ouvrir Forumbridge" "Open Forumbridge"
!insertmacro Say AtLogin "Démarrer avec Windows" "Start with Windows"
!insertmacro Say OnDesktop "Raccourci sur le Bureau" "Shortcut on the desktop"
!insertmacro Say UninstallText \
  "Le programme sera retiré. Votre campagne et ses sauvegardes restent dans $LOCALAPPDATA\forumbridge." \
  "The program will be removed. Your campaign and its backups stay in $LOCALAPPDATA\forumbridge."
!insertmacro Say StillRunning \
  "Forumbridge tourne encore. Fermez-le ou redémarrez l'ordinateur, puis réessayez. Rien n'a été modifié." \
  "Forumbridge is still running. Close it or restart the computer, then try again. Nothing was changed."
!insertmacro Say CannotWrite \
  "Impossible d'écrire dans $INSTDIR. Libérez de la place ou choisissez un autre dossier, puis relancez l'installation." \
  "Cannot write in $INSTDIR. Free some space or choose another folder, then run the installer again."

!macro Fail message
  MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel 2
  Abort "${message}"
!macroend

; Sets $0 if a process is using our Python: Windows lets nobody write to a loaded library.
!macro CheckInUse
  StrCpy $0 0
  ${If} ${FileExists} "${RUNTIME}\${PYTHON_DLL}"
    ClearErrors
    FileOpen $1 "${RUNTIME}\${PYTHON_DLL}" a
    ${If} ${Errors}
      StrCpy $0 1
    ${Else}
      FileClose $1
    ${EndIf}
  ${EndIf}
!macroend

; The bot is asked, never killed, so that it finishes the reply that it is sending.
!macro StopService
  !insertmacro CheckInUse
  StrCpy $WasRunning $0
  ${DoWhile} $0 = 1
    ExecWait '"${RUNTIME}\pythonw.exe" -m forumbridge stop'
    ; The process ends a moment after it has let go of the campaign.
    ${For} $2 1 40
      !insertmacro CheckInUse
      ${IfThen} $0 = 0 ${|} ${ExitFor} ${|}
      Sleep 250
    ${Next}
    ${If} $0 = 1
    ${AndIf} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Abort "$(StillRunning)"
    ${EndIf}
  ${Loop}
!macroend

!macro Shortcut folder arguments
  CreateShortcut "${folder}\Forumbridge.lnk" "${RUNTIME}\pythonw.exe" '${SHORTCUT} ${arguments}' \
    "${RUNTIME}\forumbridge.ico"
!macroend

!macro RemoveShortcuts
  Delete "$SMPROGRAMS\Forumbridge.lnk"
  Delete "$SMSTARTUP\Forumbridge.lnk"
  Delete "$DESKTOP\Forumbridge.lnk"
!macroend

Section "Forumbridge"
  SectionIn RO
  ; Unpacked beside the old version, which a full disk then leaves working.
  RMDir /r "${RUNTIME}.new"
  ClearErrors
  SetOutPath "${RUNTIME}.new"
  File /r "${STAGE}\runtime\*"
  SetOutPath "$INSTDIR"
  ${If} ${Errors}
    RMDir /r "${RUNTIME}.new"
    !insertmacro Fail "$(CannotWrite)"
  ${EndIf}

  !insertmacro StopService
  RMDir /r "${RUNTIME}.old"
  Rename "${RUNTIME}" "${RUNTIME}.old"
  ; An antivirus may hold the new files for a while.
  ${For} $2 1 60
    ClearErrors
    Rename "${RUNTIME}.new" "${RUNTIME}"
    ${IfNotThen} ${Errors} ${|} ${ExitFor} ${|}
    Sleep 500
    Rename "${RUNTIME}" "${RUNTIME}.old"
  ${Next}
  ${If} ${FileExists} "${RUNTIME}.new\*.*"
    Rename "${RUNTIME}.old" "${RUNTIME}"
    !insertmacro Fail "$(CannotWrite)"
  ${EndIf}
  RMDir /r "${RUNTIME}.old"

  File "forumbridge.cmd"
  File "${STAGE}\third-party-licences.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${KEY}" "DisplayName" "Forumbridge"
  WriteRegStr HKCU "${KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${KEY}" "DisplayIcon" "${RUNTIME}\forumbridge.ico"
  WriteRegStr HKCU "${KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegStr HKCU "${KEY}" "Language" "$LANGUAGE"
  WriteRegDWORD HKCU "${KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${KEY}" "NoRepair" 1

  ; The shortcuts start there. A browser that started in our folder would keep it from being removed.
  SetOutPath "$PROFILE"
  !insertmacro RemoveShortcuts
  !insertmacro Shortcut "$SMPROGRAMS" "open"
  ${If} $WasRunning = 1
    Exec '"${RUNTIME}\pythonw.exe" ${SHORTCUT} open --no-browser'
  ${EndIf}
SectionEnd

Section "$(AtLogin)" LoginSection
  CreateDirectory "$SMSTARTUP"
  !insertmacro Shortcut "$SMSTARTUP" "open --no-browser"
SectionEnd

Section "$(OnDesktop)" DesktopSection
  !insertmacro Shortcut "$DESKTOP" "open"
SectionEnd

Function .onInit
  !insertmacro MUI_LANGDLL_DISPLAY
  ; An upgrade keeps the earlier choices. Unasked, nothing is made to start with Windows.
  ReadRegStr $0 HKCU "${KEY}" "InstallLocation"
  ${If} $0 != ""
  ${AndIfNot} ${FileExists} "$DESKTOP\Forumbridge.lnk"
    !insertmacro UnselectSection ${DesktopSection}
  ${EndIf}
  ${If} $0 != ""
  ${OrIf} ${Silent}
    ${IfNot} ${FileExists} "$SMSTARTUP\Forumbridge.lnk"
      !insertmacro UnselectSection ${LoginSection}
    ${EndIf}
  ${EndIf}
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/LOGIN" $1
  ${IfNot} ${Errors}
    !insertmacro SelectSection ${LoginSection}
  ${EndIf}
FunctionEnd

Function Open
  Exec '"${RUNTIME}\pythonw.exe" ${SHORTCUT} open'
FunctionEnd

Function un.onInit
  ReadRegStr $0 HKCU "${KEY}" "Language"
  ${IfThen} $0 != "" ${|} StrCpy $LANGUAGE $0 ${|}
FunctionEnd

Section "Uninstall"
  !insertmacro StopService
  !insertmacro RemoveShortcuts
  RMDir /r "${RUNTIME}"
  RMDir /r "${RUNTIME}.new"
  RMDir /r "${RUNTIME}.old"
  Delete "$INSTDIR\forumbridge.cmd"
  Delete "$INSTDIR\third-party-licences.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
