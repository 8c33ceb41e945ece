"""With one seed, the games of an excerpt must add up to what its whole script counts."""

import pytest

from tests.rules.scripts.scripts_in_text import cut, played, run_whole

COUNTS = {
    "a counter": """
        total = 0
        for _ in range(N):
            if random.randint(1, 6) > 4:
                total += 1
        """,
    "a sum spelled out, with continue": """
        total = 0
        for i in range(1, N + 1):
            die = random.randint(1, 6)
            if die == 1:
                continue
            total = total + die
        """,
    "a while loop": """
        total = done = 0
        while done < N:
            total -= random.randint(1, 6)
            done += 1
        print(total / N)
        """,
    "a generator": "total = sum(1 for _ in range(N) if random.random() < 0.3)",
    "a counter in a function": """
        total = 0
        def play():
            global total
            while random.random() < 0.5:
                total += 2
        for _ in range(N):
            play()
        """,
    "a driver with parameters": """
        def estimate(sides, trials):
            wins = 0
            for _ in range(trials):
                wins += random.randint(1, sides) == 1
            return wins
        if __name__ == "__main__":
            total = estimate(4, N)
            print(total / N)
        """,
    "a driver whose caller averages": """
        def count(n):
            wins = 0
            for _ in range(n):
                if random.random() < 0.5:
                    wins += 1
            return wins
        def report(wins, n):
            print(wins / n)
        total = count(N)
        report(total, N)
        """,
    "a variable that is set back at the end": """
        total, throws = 0, 0
        for _ in range(N):
            while random.randint(1, 6) != 6:
                throws += 1
            total += throws
            throws = 0
        """,
    "set-up through a helper and an alias": """
        faces = []
        same = faces
        def fill(die):
            die.extend([1, 2, 9])
        fill(same)
        total = 0
        for _ in range(N):
            total += random.choice(faces)
        faces.clear()
        """,
    "a running mean for a plot": """
        total, means = 0, []
        for i in range(N):
            total += random.randint(1, 6)
            means.append(total / (i + 1))
        """,
    "a method that is named like that of a set": """
        class Stats:
            def __init__(self):
                self.pips = 0
            def update(self, die):
                self.pips = self.pips + 2 * die
        stats = Stats()
        for _ in range(N):
            stats.update(random.randint(1, 6))
        total = stats.pips
        """,
    "an entry for each pass": """
        throws = [0] * N
        for i in range(N):
            while random.random() < 0.5:
                throws[i] += 1
        total = sum(throws)
        """,
    "an entry that its pass reads": """
        places = [0] * N
        for i in range(N):
            while places[i] < 10:
                places[i] += random.randint(1, 6)
        total = sum(places)
        """,
    "an array of whole numbers": """
        import numpy as np
        halves = np.zeros(N, dtype=int)
        for i in range(N):
            halves[i] = random.randint(1, 6) / 2
        total = halves.sum()
        """,
    "two arrays that only have their maker in common": """
        import numpy as np
        faces, pips = np.arange(1, 7), np.zeros(1)
        for i in range(N):
            pips[0] += random.choice(faces)
        total = pips[0]
        """,
    "a while loop that counts in each branch": """
        total = done = 0
        while done < N:
            if random.random() < 0.3:
                total += 1
                done += 1
                continue
            done += 1
        print(total / done)
        """,
    "a while loop that throws some games away": """
        total = done = 0
        while done < N:
            die = random.randint(1, 6)
            if die == 1:
                continue
            done += 1
            if die == 2:
                continue
            total += die
        print(total / N)
        """,
    "a while loop that counts under an if, and goes on": """
        total = sixes = 0
        while sixes < N:
            if random.randint(1, 6) == 6:
                sixes += 1
            total += 1
        print(sixes / total)
        """,
    "a while loop that counts where an inner loop ends": """
        total = games = 0
        while games < N:
            while True:
                if random.random() < 0.3:
                    games += 1
                    break
                total += 1
        print(total / games)
        """,
    "a while loop that fills a list": """
        highs = []
        while len(highs) < N:
            if (die := random.randint(1, 6)) > 2:
                highs.append(die)
        total = sum(highs)
        print(sum(highs) / N)
        """,
    "while True with a break": """
        total = games = 0
        while True:
            games += 1
            total += random.randint(1, 6)
            if games == N:
                print(total / games)
                break
        """,
    "a flag that only times the prints": """
        import time
        total, was_shown = 0, False
        for _ in range(N):
            total += random.randint(1, 6)
            if time.time() % 60 < 1:
                if not was_shown:
                    print(total)
                    was_shown = True
            else:
                was_shown = False
        """,
    "a number that is only printed": """
        def play(number, sides):
            if sides > 6:
                print("game", number)
            return random.randint(1, sides)
        total = 0
        for i in range(N):
            total += play(i + 1, 6)
        """,
    "a driver whose caller works out a share": """
        def count(sides):
            hits = 0
            for _ in range(N):
                hits += random.randint(1, 6) == sides
            return hits
        total = count(4)
        share = total / 10
        """,
    "private names in the class of the loop": """
        class _Table:
            __SIDES = 6
            def __init__(self):
                self.__pips = 0
            def __throw(self):
                return random.randint(1, self.__SIDES)
            def run(self):
                for _ in range(N):
                    self.__pips += self.__throw()
                print(self.__pips / N)
        table = _Table()
        table.run()
        total = table._Table__pips
        """,
    "hands that are dealt first and judged later": """
        deck = list(range(10))
        hands = []
        for _ in range(N):
            hands.append(random.sample(deck, 3))
        total, wanted = 0, 4
        for hand in hands:
            if wanted in hand:
                total += 1
        print(total / len(hands))
        """,
    "hands that the caller judges by their number": """
        def deal(trials):
            return [random.sample(range(10), 3) for _ in range(trials)]
        hands = deal(N)
        total = 0
        for i in range(len(hands)):
            total += max(hands[i])
        """,
    "hands that a generator judges": """
        def deal():
            return random.sample(range(10), 3)
        hands = [deal() for _ in range(N)]
        total = sum(1 for hand in hands if min(hand) < 2)
        """,
    "a rare kind of draw": "total = sum(int(random.paretovariate(2)) for _ in range(N))",
    "a counter in an object": """
        class Table:
            def __init__(self):
                self.wins = 0
            def play(self):
                if random.random() < 0.4:
                    self.wins += 1
        table = Table()
        for _ in range(N):
            table.play()
        total = table.wins
        """,
}


@pytest.mark.parametrize("text", COUNTS.values(), ids=COUNTS)
def test_the_games_add_up_to_what_the_script_counts(text):
    assert sum(played(cut(text))) == run_whole(text)["total"]
