"""A first evening of play, in Portuguese and by keyboard alone."""

import pytest
from playwright.sync_api import expect

from campaigns.accounts.links import owner_link
from characters.points.missions import start_mission
from tests.browser.keyboard import Typist
from tests.browser.table import newest_entry, own_pools, sit_down
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, dice

pytestmark = pytest.mark.once


def test_a_new_group_plays_an_evening_by_keyboard_alone(screen):
    table = [Typist(screen(locale="pt-BR", phone=phone)) for phone in (False, True, False)]
    gm, ana, bia = table
    invitation = found_a_campaign(gm)
    enlist(gm, ana, invitation, "Ana", "Conceição", "Motorista")
    enlist(gm, bia, invitation, "Bia", "Tião", "Batedor")
    for scene in (the_jeep, the_sentry, the_interrogation, the_fight, the_debrief, the_history):
        scene(*table)


def test_a_player_whose_character_is_ticked_as_dead_at_the_close_may_make_another(screen, cast):
    start_mission(by=cast.gm, name="The bridge")
    gm, bia = (sit_down(screen(member), cast) for member in (cast.gm, cast.bia))
    gm.get_by_role("link", name="Close the mission").click()
    gm.get_by_role("dialog").get_by_label("Tião").check()
    gm.get_by_role("button", name="Close the mission").click()
    expect(bia.get_by_role("link", name="Make a character")).to_be_visible()


def create_account(person, address, name):
    person.page.goto(address)
    person.write("Seu nome", name)
    person.write_in(person.page.get_by_label("Senha", exact=True), "a cobra fumou\n")


def found_a_campaign(gm):
    create_account(gm, owner_link(), "Mestre")
    gm.follow("Criar uma campanha")
    gm.write("Nome da campanha", "Montese")
    gm.choose("Tiro", role="checkbox")
    gm.press("Criar a campanha")
    gm.press("Pular")
    gm.press("Convidar jogadores")
    gm.press("Copiar o link")
    expect(gm.page.get_by_text("Link copiado.")).to_be_visible()
    invitation = gm.page.locator(".secret").inner_text()
    gm.follow("Ir para a mesa")
    return invitation


def enlist(gm, player, invitation, name, character, build):
    create_account(player, invitation, name)
    player.follow("Criar personagem")
    player.write("Nome", character)
    player.write("História", "Cresceu na estrada.")
    player.press("Avançar")
    player.press(build)
    expect(player.page.get_by_label("Pontos restantes")).to_have_text("0")
    player.follow("Motivos…")
    expect(player.find("textbox", "Justificativa de…")).to_have_count(6)
    for field in player.find("textbox", "Justificativa de…").all():
        player.write_in(field, "Na lida.")
    player.press("Avançar")
    player.press("Enviar ao Mestre")
    expect(player.page.locator(".stamp:visible")).to_have_text("Em avaliação")
    player.go_to("Mesa")

    gm.follow(f"Avaliar a ficha de {character}")
    gm.press("Aprovar")
    expect(own_pools(player.page)).to_be_visible()
    expect(gm.page.locator("#first-steps")).to_be_visible()


def roll(person, button, throws, witnesses, *words):
    with dice(*throws):
        person.press(button)
        for witness in (person, *witnesses):
            for text in words:
                expect(newest_entry(witness.page)).to_contain_text(text)


def next_round(gm, number):
    gm.press("Próxima rodada")
    expect(gm.page.locator("#bar")).to_contain_text(f"Rodada {number}")


def the_jeep(gm, ana, bia):
    gm.open("Iniciar a primeira missão")
    gm.write("Nome da nova missão", "A ponte\n")
    for person in (gm, ana):
        expect(person.page.get_by_role("heading", level=1)).to_have_text("A ponte")

    gm.press("Esquadrão")
    gm.open("Conceição, Pilotagem 7…")
    gm.follow("Mais opções")
    gm.choose("3")
    gm.write("obstáculo (opcional)…", "O brejo")
    gm.confirm("Enviar pedido")
    failure = "5 + 7 = 12", "17 + 3 = 20", "Fracasso", "mais tempo"
    roll(ana, "Rolar Pilotagem…", (LOW, HIGH), (gm, bia), *failure)
    next_round(gm, 2)
    roll(ana, "Tentar de novo…", (BEST, HIGH), (gm, bia), "18 + 7 = 25", "Acerto crítico")
    expect(newest_entry(bia.page).locator(".side .die")).to_have_text(list("666566"))


def the_sentry(gm, ana, bia):
    gm.press("Agora…")
    gm.open("Novo NPC")
    gm.write("Nome", "Fritz")
    gm.confirm("Criar")
    expect(gm.page.locator("#npcs")).to_contain_text("Fritz")
    gm.press("Esquadrão")
    gm.open("Tião, Camuflagem 8…")
    gm.follow("Fritz")
    gm.choose("Passiva: não percebeu")
    gm.select("Bônus", "+2 para quem age")
    gm.write("obstáculo (opcional)…", "A guarita")
    gm.confirm("Enviar pedido")
    unnoticed = "5 + 8 + 2 = 15", "Fritz vence", "ninguém vê Tião"
    roll(bia, "Rolar Camuflagem…", (LOW, HIGH), (gm, ana), *unnoticed)
    expect(newest_entry(gm.page)).to_contain_text("17 + 3 = 20")
    expect(newest_entry(bia.page)).to_contain_text("oculto")
    next_round(gm, 3)
    roll(bia, "Tentar de novo…", (MIDDLE, MIDDLE), (gm, ana), "Tião passa.")

    # Closing the obstacle takes away the link that holds the focus.
    gm.press("Agora…")
    gm.open("A guarita…", within="#obstacles")
    gm.press("Encerrar o obstáculo")
    expect(gm.page.locator("#obstacles")).not_to_contain_text("A guarita")
    expect(gm.page.locator("#obstacles")).to_be_focused()


def the_interrogation(gm, ana, bia):
    question = "Interrogatório"
    gm.press("Esquadrão")
    gm.use(gm.page.get_by_text("Habilidades que ninguém tem"))
    gm.open(question)
    gm.page.keyboard.press("Escape")
    expect(gm.find("link", question)).to_be_focused()

    gm.open(question)
    gm.use(gm.find("checkbox", "Tião"), "Space")
    gm.choose("Disputa", "Fritz")
    expect(gm.page.locator(".preview")).to_contain_text("Fritz: Frieza 1")
    gm.confirm("Enviar pedido")
    roll(ana, "Rolar Interrogatório…", (HIGH, LOW), (gm, bia), "Conceição vence")
    gm.write("Seu post", "A ponte está minada.")
    gm.press("Enviar")
    expect(newest_entry(bia.page)).to_contain_text("A ponte está minada.")


def the_fight(gm, ana, bia):
    gm.press("Agora…")
    gm.open("Iniciar combate")
    with dice(MIDDLE, MIDDLE, MIDDLE):
        gm.confirm("Rolar iniciativa")
    expect(bia.page.get_by_text("Sua vez, Tião")).to_be_visible()
    bia.open("Atacar", within="#calls")
    roll(bia, "Fritz", (LOW, HIGH), (gm, ana), "Errou.")
    bia.press("Passar a vez")
    expect(ana.page.get_by_text("Sua vez, Conceição")).to_be_visible()
    gm.press("Próximo turno")
    expect(gm.page.locator("#fight [aria-current]")).to_contain_text("Fritz")

    gm.open("Atacar com Fritz")
    roll(gm, "Tião", (HIGH, LOW), (ana, bia), "O ataque acerta")
    gm.write("Número ou dados", "30\n")
    expect(own_pools(bia.page)).to_contain_text("Fora de combate")
    expect(gm.find("button", "Dano")).to_have_count(0)

    gm.open("Tião…", within="#fight")
    gm.confirm("Confirmar morte")
    expect(newest_entry(ana.page)).to_contain_text("Tião tombou")
    expect(bia.find("link", "Criar personagem")).to_be_visible()


def the_debrief(gm, ana, bia):
    gm.use(gm.page.get_by_text("Mais ferramentas"))
    gm.open("Encerrar missão")
    gm.press("Encerrar missão")
    expect(gm.find("region", "Tião")).to_contain_text("Tombou")

    ana.follow("Conceição tem 4 pontos para gastar")
    ana.open("Pilotagem 7")
    ana.write("O que na missão justifica isso?", "Cruzou o brejo.")
    ana.confirm("Enviar ao Mestre")
    gm.press("Aprovar")
    expect(ana.page.locator(".case")).to_contain_text("Aprovada")

    ana.go_to("Mesa")
    expect(ana.find("link", "Conceição tem 3 pontos para gastar")).to_be_visible()
    ana.follow("Pular a história")
    ana.open("Rolar")
    expect(ana.find("button", "Pilotagem 8…")).to_be_visible()
    ana.page.keyboard.press("Escape")


def the_history(gm, ana, bia):
    gm.follow("Resumo")
    for fact in ("O brejo", "Tião"):
        expect(gm.page.locator(".recap")).to_contain_text(fact)

    ana.page.reload()
    ana.go_to("Histórico")
    ana.write("Buscar na campanha toda", "brejo\n", role="searchbox")
    expect(ana.page.locator("#found")).to_contain_text("2 entradas encontradas")
    ana.follow("Estatísticas")
    expect(ana.find("heading", "Quem teve sorte")).to_be_visible()
