{% load i18n static %}<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Mopsi</ShortName>
  <Description>{% translate "Finds the services near you on the open web." %}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="192" height="192" type="image/png">{{ site }}{% static 'search/app-192.png' %}</Image>
  <Url type="text/html" method="get" template="{{ site }}{% url 'ui:search' %}?q={searchTerms}"/>
</OpenSearchDescription>
