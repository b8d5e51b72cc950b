; The Windows installer. It installs for the current user, so it needs no administrator.

[Setup]
AppId={{6B0F6C1E-52A7-4D0B-9C58-3E7A1D44F0B2}
AppName=Precedent
AppVersion={#Version}
DefaultDirName={autopf}\Precedent
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SourceDir=..\..
OutputDir=dist
OutputBaseFilename=Precedent-{#Version}-setup
SetupIconFile=build\staged\precedent.ico
UninstallDisplayIcon={app}\Precedent.exe
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An upgrade must not leave the last version's libraries beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\precedent\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Precedent"; Filename: "{app}\Precedent.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.precedent"; ValueType: string; ValueData: "Precedent.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Precedent.Project"; ValueType: string; ValueData: "Precedent project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Precedent.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\Precedent.exe,0"
Root: HKA; Subkey: "Software\Classes\Precedent.Project\shell\open\command"; ValueType: string; ValueData: """{app}\Precedent.exe"" ""%1"""

[Run]
Filename: "{app}\Precedent.exe"; Description: "Open Precedent"; Flags: nowait postinstall skipifsilent
