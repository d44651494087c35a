"""The simplest bot that asks five engines, which `benchmarks.load` compares Starling with.

It uses python-telegram-bot and httpx with their defaults, and neither ranks nor stores anything.
"""

import asyncio
import os

import httpx
from telegram.ext import Application, MessageHandler, filters

client = httpx.AsyncClient()


def setting(name):
    return os.environ[f"STARLING_{name}"]


async def post(engine, path, body, headers=None):
    response = await client.post(setting(f"{engine}_URL") + path, json=body, headers=headers)
    return response.json()


async def deepl(text):
    body = {"text": [text], "source_lang": "EN", "target_lang": "DE"}
    headers = {"Authorization": f"DeepL-Auth-Key {setting('DEEPL_KEY')}"}
    answer = await post("DEEPL", "/v2/translate", body, headers)
    return answer["translations"][0]["text"]


async def google(text):
    body = {"q": [text], "source": "en", "target": "de", "format": "text"}
    headers = {"X-goog-api-key": setting("GOOGLE_KEY")}
    answer = await post("GOOGLE", "/language/translate/v2", body, headers)
    return answer["data"]["translations"][0]["translatedText"]


async def azure(text):
    headers = {"Ocp-Apim-Subscription-Key": setting("AZURE_KEY")}
    path = "/translate?api-version=3.0&from=en&to=de"
    answer = await post("AZURE", path, [{"Text": text}], headers)
    return answer[0]["translations"][0]["text"]


async def libretranslate(text):
    body = {"q": [text], "source": "en", "target": "de", "api_key": setting("LIBRETRANSLATE_KEY")}
    answer = await post("LIBRETRANSLATE", "/translate", body)
    return answer["translatedText"][0]


async def llm(text):
    system = {"role": "system", "content": "Translate from English into German."}
    body = {"model": setting("LLM_MODEL"), "messages": [system, {"role": "user", "content": text}]}
    headers = {"Authorization": f"Bearer {setting('LLM_KEY')}"}
    answer = await post("LLM", "/chat/completions", body, headers)
    return answer["choices"][0]["message"]["content"]


async def translate(update, _):
    engines = (deepl, google, azure, libretranslate, llm)
    answers = await asyncio.gather(*(engine(update.message.text) for engine in engines))
    await update.message.reply_text("\n".join(answers))


if __name__ == "__main__":
    builder = Application.builder().token(setting("TOKEN")).concurrent_updates(20)
    application = builder.base_url(f"{setting('TELEGRAM_URL')}/bot").build()
    application.add_handler(MessageHandler(filters.TEXT, translate))
    print("The bare bot is running.", flush=True)
    application.run_polling()
