@echo off
rem What `launch` does, for Windows without sh. That file explains the steps.
setlocal DisableDelayedExpansion
set "NoDefaultCurrentDirectoryInExePath=1"
set "task=%~1"
set "bootstrap=%~dp0bootstrap.py"
set "memls=from memls.__main__ import main; main()"
set "python="
if not exist "%CLAUDE_PLUGIN_DATA%\ready" goto search

rem cmd misreads a path that is not ASCII, so only the name of the environment is taken from the file.
set /p ready=<"%CLAUDE_PLUGIN_DATA%\ready"
for %%f in ("%ready%\..\..") do set "name=%%~nxf"
set "python=%CLAUDE_PLUGIN_DATA%\environments\%name%\Scripts\python.exe"
if not exist "%python%" goto search
if "%task%"=="prepare" goto search
if "%task%"=="mcp" goto mcp
"%python%" -I -c "%memls%" hook
if %errorlevel%==0 exit /b 0
set "task=recover"
goto search

:mcp
"%python%" -I -c "import memls" <nul
if not %errorlevel%==0 goto search
"%python%" -I -c "%memls%" mcp
exit /b %errorlevel%

:search
set "project="
if not defined CLAUDE_PROJECT_DIR set "CLAUDE_PROJECT_DIR=%CD%"
for %%f in ("%CLAUDE_PROJECT_DIR%\.") do set "outer=%%~ff"
:widen
set "inner=%USERPROFILE%"
call :lies_in
if defined is_inside goto filter
if not defined project set "project=%outer%"
if exist "%outer%\.git" set "project=%outer%"
for %%f in ("%outer%\..") do set "parent=%%~ff"
if "%parent%"=="%outer%" goto filter
set "outer=%parent%"
goto widen

:filter
set "outer=%project%"
set "outside=%SystemRoot%"
set "written=%PATH:"=%"
for %%f in ("%written:;=" "%") do (
  set "inner=%%~f"
  call :keep_if_outside
)
set "PATH=%outside%"
set "MEMLS_START_FOLDER=%CD%"
set "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"
set "VIRTUAL_ENV="
cd /d "%SystemRoot%"

set "found="
set "each=%python%"
if defined python call :try
for %%f in ("%outside:;=" "%") do (
  set "folder=%%~f"
  call :try_folder
)
if not defined found goto no_python
"%found%" -B -E -s "%bootstrap%" %task%
exit /b %errorlevel%

:no_python
set "message=memls is not installed, so nothing is guarded. It needs Python 3.11 or later on PATH, outside the project."
if "%task%"=="prepare" goto tell
if "%task%"=="mcp" goto fail
"%SystemRoot%\System32\find.exe" "PreToolUse" >nul 2>nul
if not %errorlevel%==0 exit /b 0
:tell
echo {"systemMessage": "%message%"}
exit /b 0
:fail
echo %message% 1>&2
exit /b 1

:try_folder
for %%p in ("%folder%\python3.exe" "%folder%\python.exe" "%folder%\py.exe" "%folder%\python3.*.exe") do (
  set "each=%%~p"
  call :try
)
exit /b

:try
if defined found exit /b
if not exist "%each%" exit /b
"%each%" -I -c "import sys; sys.exit(sys.version_info < (3, 11))" <nul >nul 2>nul
if %errorlevel%==0 set "found=%each%"
exit /b

:keep_if_outside
if not defined inner exit /b
if not "%inner:~1,2%"==":\" exit /b
set "folder=%inner%"
call :lies_in
if not defined is_inside set "outside=%outside%;%folder%"
exit /b

:lies_in
set "is_inside="
for %%f in ("%inner%\.") do set "inner=%%~ff"
:step
if /i "%inner%"=="%outer%" set "is_inside=yes"
for %%f in ("%inner%\..") do set "parent=%%~ff"
if "%parent%"=="%inner%" exit /b
set "inner=%parent%"
goto step
