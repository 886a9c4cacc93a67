"""Steps in the game's form that more than one browser test takes."""

from playwright.sync_api import expect


def make_the_d20_game(page, campaign):
    """Founds a campaign on the d20 game, for a GM whose screens are in Portuguese.

    The GM adds the condition Chamuscado (−1, for 2 rounds) and gives the Brasante the spell
    Labareda, which costs 3 Mana, tests Misticismo, deals `1d6 + Saber` and gives that condition.
    """
    page.goto("/games/new/")
    page.get_by_role("link", name="A Estrada das Brasas").click()

    condition = add_part(page, "Condições", "Nova condição", "Chamuscado")
    condition.get_by_label("Soma nos testes").fill("-1")
    condition.get_by_label("Rodadas que dura").fill("2")

    spell = add_part(page, "Poderes", "Novo poder", "Labareda")
    spell.get_by_label("O que os jogadores leem").fill("O fogo corre pelo chão.")
    spell.get_by_label("O que gasta").fill("Mana 3")
    spell.get_by_label("Habilidade que testa").fill("mist")
    spell.get_by_role("button", name="Misticismo").click()
    spell.get_by_label("Dano").fill("1d6 + sab")
    page.keyboard.press("Enter")
    expect(spell.get_by_label("Dano")).to_have_value("1d6 + Saber")
    spell.get_by_label("Condição que causa").fill("cham")
    spell.get_by_role("button", name="Chamuscado", exact=True).click()

    kindler = page.locator(".part-row", has=page.locator("summary", has_text="Brasante"))
    kindler.locator("summary").click()
    powers = kindler.get_by_label("Poderes que dá")
    powers.fill(f"{powers.input_value()}, Labareda")

    sample = page.get_by_role("complementary", name="Personagem de exemplo")
    sample.get_by_label("Classe").select_option(label="Brasante")
    expect(sample).to_contain_text("Labareda")

    page.get_by_label("Nome da campanha").fill(campaign)
    page.get_by_role("button", name="Criar a campanha").click()
    expect(page.locator("#first-steps")).to_be_visible()


def add_part(page, section, button, name):
    page.get_by_role("button", name=button).click()
    page.keyboard.type(name)
    return page.get_by_role("region", name=section).locator(".part-row").last
