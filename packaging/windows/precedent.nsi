; The Windows installer. It installs for the current user, so it needs no administrator.

Unicode true
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Precedent"

Name "Precedent"
OutFile "${OUTPUT}"
BrandingText "Precedent ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\Precedent"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!define MUI_ICON "build\staged\precedent.ico"
!define MUI_UNICON "build\staged\precedent.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Precedent.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Precedent"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. Going on would remove half of its files.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Precedent is running. Close it first." /SD IDCANCEL IDRETRY`
            Abort
        ${EndIf}
    ${Loop}
!macroend

; Only what the installer put there: the user may keep projects in the same folder.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "Precedent.exe"
    !insertmacro WaitUntilClosed "precedent-cli.exe"
    ${If} ${FileExists} "$INSTDIR\precedent-cli.exe"
        RMDir /r "$INSTDIR\_internal"
        Delete "$INSTDIR\Precedent.exe"
        Delete "$INSTDIR\precedent-cli.exe"
    ${EndIf}
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 17763
        MessageBox MB_ICONSTOP "Precedent needs 64-bit Windows 10, version 1809, or newer." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram  ; an upgrade must not leave the last version's libraries beside the new ones
    SetOutPath "$INSTDIR"
    File /r "dist\precedent\*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    SetOutPath "$DOCUMENTS"  ; where the shortcut starts, so that nobody is led to save among the program's files
    CreateShortcut "$SMPROGRAMS\Precedent.lnk" "$INSTDIR\Precedent.exe"

    WriteRegStr HKCU "${CLASSES}\.precedent" "" "Precedent.Project"
    WriteRegStr HKCU "${CLASSES}\Precedent.Project" "" "Precedent project"
    WriteRegStr HKCU "${CLASSES}\Precedent.Project\DefaultIcon" "" "$INSTDIR\Precedent.exe,0"
    WriteRegStr HKCU "${CLASSES}\Precedent.Project\shell\open\command" "" '"$INSTDIR\Precedent.exe" "%1"'
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${LISTING}" "DisplayName" "Precedent"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\Precedent.exe"
    WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Precedent.lnk"
    RMDir /r "$LOCALAPPDATA\Precedent\Cache"  ; compiled code. Settings and recovery copies stay.
    DeleteRegKey HKCU "${CLASSES}\.precedent"
    DeleteRegKey HKCU "${CLASSES}\Precedent.Project"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro AnnounceFileTypes
SectionEnd
