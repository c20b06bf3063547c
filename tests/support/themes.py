"""Post templates for the practice forum that share no class with a known theme but ``post--N``.

Use one with ``forum.board.settings.post_template = REWRITTEN_THEMES["cards"]``.
"""

_NAME = (
    '{% if post.profile_url %}<a href="{{ post.profile_url }}">{{ post.author }}</a>'
    "{% else %}{{ post.author }}{% endif %}"
)

REWRITTEN_THEMES = {
    # Classes of its own, some of which vary, and the signature inside the text's element.
    "cards": f"""
<article class="carte teinte{{{{ post.id % 2 }}}} post--{{{{ post.id }}}}">
  <header>
    <a href="{{{{ post.url }}}}">{{{{ post.title }}}}</a>
    <div class="blason"><span class="plume">{_NAME}</span><em>{{{{ post.rank }}}}</em></div>
  </header>
  <div class="recit">{{{{ post.body }}}}
    {{% if post.signature %}}<div class="paraphe">{{{{ post.signature }}}}</div>{{% endif %}}
  </div>
</article>""",
    # A table with no class at all, and names that link to no profile.
    "bare table": """
<table><tr class="post--{{ post.id }}">
  <td>{{ post.date }}</td>
  <td><b>{{ post.author }}</b><br><i>{{ post.rank }}</i></td>
  <td><div>{{ post.title }}</div><div>{{ post.body }}</div><div>{{ post.signature }}</div></td>
</tr></table>""",
    # The text first, known by an attribute, and the name after it, inside a sentence.
    "letter": f"""
<section class='post--{{{{ post.id }}}}'>
  <!-- La lettre -->
  <div data-partie="lettre">{{{{ post.body }}}}<aside>{{{{ post.signature }}}}</aside></div>
  <p>Écrit par <span class="sceau">{_NAME}</span>, {{{{ post.date }}}}</p>
</section>""",
    # Three rows that each carry the marker.
    "three rows": f"""
<table>
  <tr class="post--{{{{ post.id }}}}"><th class="qui">{_NAME}</th></tr>
  <tr class="post--{{{{ post.id }}}}"><td class="quoi">{{{{ post.body }}}}</td></tr>
  <tr class="post--{{{{ post.id }}}}"><td>{{{{ post.signature }}}}</td></tr>
</table>""",
}

_QUOTE = '{% if post.quote_url %}<a href="{{ post.quote_url }}">Citer</a>{% endif %}'

# These have lost ``post--N`` too, or give the name or the text no element of its own.
HARD_THEMES = {
    "an id on the post": f"""
<section id="p{{{{ post.id }}}}"><h3>{_NAME}</h3><div class="mots">{{{{ post.body }}}}</div>
  <div class="devise">{{{{ post.signature }}}}</div></section>""",
    "an anchor after the name": f"""
<div><div><b>{_NAME}</b></div><a name="{{{{ post.id }}}}"></a>
  <div class="mots">{{{{ post.body }}}}</div><small>{{{{ post.signature }}}}</small></div>""",
    "a quote link after the text": f"""
<div class="entete">{_NAME}</div><div class="mots">{{{{ post.body }}}}</div>
<div class="devise">{{{{ post.signature }}}}</div><div class="outils">{_QUOTE}</div>""",
    "one element for all": """
<div class="post--{{ post.id }}">par {{ post.author }}, {{ post.date }}<br>{{ post.body }}
  {{ post.signature }}</div>""",
    "a known class on the wrong element": f"""
<div class="post--{{{{ post.id }}}}"><div class="postprofile-name">{_NAME}</div>
  <div class="content"><div>Niveau 3</div></div>
  <div class="mots">{{{{ post.body }}}}</div></div>""",
    "a signature inside a known theme's text": f"""
<div class="post--{{{{ post.id }}}}"><span class="post-author-name">{_NAME}</span>
  <div class="post-content">{{{{ post.body }}}}<div class="firma">{{{{ post.signature }}}}</div>
  </div></div>""",
}
