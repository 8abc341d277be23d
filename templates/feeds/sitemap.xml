<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
{% if page == 1 %}
<url><loc>{{ origin }}/</loc></url>
{% endif %}
{% for collection in collections %}
<url><loc>{{ origin }}/c/{{ collection.id }}</loc></url>
{% endfor %}
{% for video in videos %}
<url>
  <loc>{{ origin }}/watch/{{ video.id }}</loc>
  {# The extension requires a picture and a description, and takes 100 characters of title and 8 hours. #}
  {% if video.shown_poster %}
  {% set title = video.title or "Untitled" %}
  <video:video>
    <video:thumbnail_loc>{{ origin }}/media/{{ video.id }}/{{ video.shown_poster }}</video:thumbnail_loc>
    <video:title>{{ title|truncate(100, true, "…", 0) }}</video:title>
    <video:description>{{ video.description|summary or title }}</video:description>
    <video:content_loc>{{ origin }}/media/{{ video.id }}/master.m3u8</video:content_loc>
    <video:player_loc>{{ origin }}/embed/{{ video.id }}</video:player_loc>
    {% if 1 <= (video.duration or 0) <= 28800 %}
    <video:duration>{{ video.duration|round|int }}</video:duration>
    {% endif %}
    <video:publication_date>{{ video.date.isoformat(timespec="seconds") }}</video:publication_date>
  </video:video>
  {% endif %}
</url>
{% endfor %}
</urlset>
