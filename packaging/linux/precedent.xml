<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-precedent">
    <comment>Precedent project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="precedent"/>
    <glob pattern="*.precedent"/>
  </mime-type>
</mime-info>
