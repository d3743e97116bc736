"""A sampler of sparse directed acyclic graphs."""
import math
from functools import lru_cache

import numpy as np
from scipy.special import logsumexp

from bernstein_ggm.core.jit import kernel, subroutine

NB = 500                                           # correlations are binned in steps of 1/NB
LOG_MU = np.log(np.geomspace(.09, 2.2, 12))        # a parent's strength: median |Fisher z| of its edges
SIGNS = (.02, .5, .98)                             # a parent's share of positive edges
SPREADS = (.15, .25, .35, .5, .7)                  # sd of log|Fisher z| within a parent
H_MEAN, H_SD = np.array([-1.5, .25, -1.5]), np.array([.3, .1, .4])   # strength: intercept, slope, log sd
WARM = 20                                          # rounds before hyperparameters move


@lru_cache(4)
def tables(n, kmax):
    """Log Bayes factors [spread, other parents, class, bin of the partial correlation], and their exp."""
    r = np.clip(np.arange(2 * NB + 1) / NB - 1, -.9995, .9995)
    zeta = np.geomspace(.02, 5, 160)
    rho = np.tanh(zeta)[:, None]
    w = np.exp(-.5 * ((np.log(zeta) - LOG_MU[:, None]) / np.array(SPREADS)[:, None, None]) ** 2) + 1e-5
    w /= w.sum(-1, keepdims=True)
    out = []
    for k in range(kmax):
        l = (n - k - 1) / 2 * np.log1p(-rho ** 2) - (n - k - 1.5) * np.log1p(-rho * r)
        l = np.log(w @ np.exp(l - l.max(0))) + l.max(0)
        null = (n - k - 4) / 2 * np.log1p(-r * r)
        l -= logsumexp(l + null, -1, keepdims=True) - logsumexp(null)      # mean 1 under the null
        out.append(np.concatenate([np.logaddexp(l + np.log(s), l[..., ::-1] + np.log(1 - s)) for s in SIGNS], 1))
    lt = np.stack(out, 1)
    return lt, np.exp(np.clip(lt, -200, 600)).reshape(len(SPREADS), kmax, -1)


@subroutine
def accept(log_ratio):
    return log_ratio >= 0 or math.log(np.random.random()) < log_ratio


@subroutine
def pick(w, u):
    j = 0
    u -= w[0]
    while u > 0 and j < len(w) - 1:
        j += 1
        u -= w[j]
    return j


@subroutine
def fit(R, n, i, pa, k, bins, M):
    """Bin i's partial correlation with each parent; return the part of the score that no table holds."""
    if k == 0:
        return 0.
    for a in range(k):
        for b in range(k):
            M[a, b] = R[pa[a], pa[b]]
        M[a, k] = M[k, a] = R[i, pa[a]]
    M[k, k] = 1.
    for a in range(k):                              # sweep operator
        d = 1 / max(M[a, a], 1e-9)
        for b in range(k + 1):
            if b != a:
                t = M[b, a] * d
                for c in range(k + 1):
                    if c != a:
                        M[b, c] -= t * M[a, c]
        for b in range(k + 1):
            if b != a:
                M[b, a] *= d
                M[a, b] *= d
        M[a, a] = -d
    rss, prod = max(M[k, k], 1e-9), 1.
    for a in range(k):
        b = M[a, k]
        bins[a] = min(2 * NB, max(0, int((b / math.sqrt(b * b - M[a, a] * rss) + 1) * NB + .5)))
        prod *= 1 - min(.9995, abs(bins[a] / NB - 1)) ** 2
    return (n - k - 2) / 2 * math.log(prod / rss)


@subroutine
def effects(LT, z, pa, k, bins):
    s = 0.
    for a in range(k):
        s += LT[k - 1, z[pa[a]], bins[a]]
    return s


@subroutine
def reaches(pa, K, j, i, mark, stack):
    """Is i equal to j or an ancestor of it?"""
    mark[-1] += 1
    stack[0], h = j, 1
    while h:
        h -= 1
        u = stack[h]
        if u == i:
            return True
        for a in range(K[u]):
            if mark[pa[u, a]] != mark[-1]:
                mark[pa[u, a]] = mark[-1]
                stack[h] = pa[u, a]
                h += 1
    return False


@subroutine
def partial_bins(R32, i, B, kb, U, num, den, off, ix):
    """Table index of i's partial correlation with every node, given the nodes B[:kb]."""
    p, row, f = len(R32), R32[i], np.float32
    for j in range(p):
        num[j], den[j] = row[j], 1
    for a in range(kb):
        u, row = U[a], R32[B[a]]
        for j in range(p):
            u[j] = row[j]
        for b in range(a):
            v = U[b]
            t = v[B[a]]
            for j in range(p):
                u[j] -= t * v[j]
        t = f(1 / math.sqrt(max(u[B[a]], 1e-6)))
        ui = u[i] * t
        for j in range(p):
            u[j] *= t
            num[j] -= ui * u[j]
            den[j] -= u[j] * u[j]
    di = den[i]
    for j in range(p):
        x = num[j] / np.sqrt(max(den[j] * di, f(1e-12))) * f(NB) + f(NB + .5)
        ix[j] = np.uint32(np.int32(min(f(2 * NB), max(f(0), x)))) + off[j]


@subroutine
def sweep(R, R32, n, T, LT, G, lq, pa, K, bins, rest, z, ch):
    """For each node one parent update, each followed by an attempt to turn a RANDOM node's edge."""
    p, KM = pa.shape
    M, mark, stack = np.empty((KM + 1, KM + 1)), np.zeros(p + 1, np.int64), np.empty(p + 1, np.int64)
    U, num, den = np.empty((KM, p), np.float32), np.empty(p, np.float32), np.empty(p, np.float32)
    w, g, ix, off = np.empty(p), np.empty(p), np.empty(p, np.uint32), (z * (2 * NB + 1)).astype(np.uint32)
    B, C, b1, b2 = np.empty(KM, np.int64), np.empty(KM, np.int64), np.empty(KM, np.int64), np.empty(KM, np.int64)
    hit, new_pa, new_bins, new_rest = np.empty(p, np.int64), np.empty_like(pa), np.empty_like(pa), np.empty(p)
    for j in range(p):
        g[j] = G[ch[j], z[j]]
    for node in range(p):
        # Redraw one parent slot: any node, or none.
        i, k, kb, old = node, K[node], 0, -1
        slot = np.random.randint(min(k + 1, KM))
        for a in range(k):
            if a == slot:
                old = pa[i, a]
            else:
                B[kb] = pa[i, a]
                kb += 1
        if old >= 0:
            ch[old] -= 1
            g[old] = G[ch[old], z[old]]
        partial_bins(R32, i, B, kb, U, num, den, off, ix)
        none = math.exp(lq[kb] - lq[kb + 1]) * g.sum() * min(kb + 2, KM) / (kb + 1)
        Tk, total = T[kb], 0.
        g[i] = 0
        for a in range(kb):
            g[B[a]] = 0
        for j in range(p):
            w[j] = Tk[ix[j]] * g[j]
            total += w[j]
        g[i] = G[ch[i], z[i]]
        for a in range(kb):
            g[B[a]] = G[ch[B[a]], z[B[a]]]
        u = np.random.random() * (total + none)
        j = pick(w, u) if u < total else -1
        if j != old and (j < 0 or (w[j] > 0 and not (ch[i] > 0 and reaches(pa, K, j, i, mark, stack)))):
            B[kb], k2 = j, kb + (j >= 0)
            r2 = fit(R, n, i, B, k2, b1, M)
            D = r2 + effects(LT, z, B, k2, b1) - rest[i] - effects(LT, z, pa[i], k, bins[i])
            if j >= 0:
                D -= math.log(Tk[ix[j]])
            if old >= 0:
                D += math.log(Tk[ix[old]])
            if accept(D):
                K[i], rest[i], old = k2, r2, j
                for a in range(k2):
                    pa[i, a], bins[i, a] = B[a], b1[a]
        if old >= 0:
            ch[old] += 1
            g[old] = G[ch[old], z[old]]

        # Turn an edge j -> i. The node must be random: a fixed scan is not reversible.
        i = np.random.randint(p)
        ki = K[i]
        if ki == 0:
            continue
        slot = np.random.randint(ki)
        j = pa[i, slot]
        kj, u = K[j], np.random.random()
        if u < .2:                                  # i and j trade places, classes included
            if ch[j] < 2 and ch[i] == 0:
                continue
            m, D = 0, 0.
            for v in range(p):
                touched = v == i or v == j
                for a in range(K[v]):
                    touched |= pa[v, a] == i or pa[v, a] == j
                if touched:
                    hit[m] = v
                    m += 1
                    D -= rest[v] + effects(LT, z, pa[v], K[v], bins[v])
            z[i], z[j] = z[j], z[i]
            for h in range(m):
                v = hit[h]
                for a in range(K[v]):
                    new_pa[h, a] = j if pa[v, a] == i else i if pa[v, a] == j else pa[v, a]
                hit[h] = j if v == i else i if v == j else v
                new_rest[h] = fit(R, n, hit[h], new_pa[h], K[v], new_bins[h], M)
                D += new_rest[h] + effects(LT, z, new_pa[h], K[v], new_bins[h])
            if accept(D):
                K[i], K[j], ch[i], ch[j], g[i], g[j], off[i], off[j] = kj, ki, ch[j], ch[i], g[j], g[i], off[j], off[i]
                for h in range(m):
                    v = hit[h]
                    rest[v] = new_rest[h]
                    for a in range(K[v]):
                        pa[v, a], bins[v, a] = new_pa[h, a], new_bins[h, a]
            else:
                z[i], z[j] = z[j], z[i]
            continue
        if u < .6:                                  # plain reversal; B, C: new parents of i, j
            if kj == KM:
                continue
            for a in range(KM):
                B[a], C[a] = pa[i, a], pa[j, a]
            B[slot], C[kj], k1, k2 = B[ki - 1], i, ki - 1, kj + 1
            D = math.log(ki / k2)
        else:                                       # reversal that also exchanges the other parents
            for a in range(KM):
                B[a], C[a] = pa[j, a], pa[i, a]
            C[slot], k1, k2, D = i, kj, ki, 0.
        r1, r2 = fit(R, n, i, B, k1, b1, M), fit(R, n, j, C, k2, b2, M)
        D += r1 + effects(LT, z, B, k1, b1) - rest[i] - effects(LT, z, pa[i], ki, bins[i])
        D += r2 + effects(LT, z, C, k2, b2) - rest[j] - effects(LT, z, pa[j], kj, bins[j])
        if accept(D + lq[k1] + lq[k2] - lq[ki] - lq[kj] + math.log(G[ch[i], z[i]] / G[ch[j] - 1, z[j]])):
            cycle = False
            for a in range(ki):
                cycle = cycle or (a != slot and reaches(pa, K, pa[i, a], j, mark, stack))
            if not cycle:
                K[i], K[j], rest[i], rest[j] = k1, k2, r1, r2
                ch[i] += 1
                ch[j] -= 1
                g[i], g[j] = G[ch[i], z[i]], G[ch[j], z[j]]
                for a in range(k1):
                    pa[i, a], bins[i, a] = B[a], b1[a]
                for a in range(k2):
                    pa[j, a], bins[j, a] = C[a], b2[a]


@subroutine
def class_likelihood(LT, pa, K, bins, sw):
    """Each node's likelihood by class (sign weights included), by strength alone, and the log scale."""
    p, Z = len(K), len(LOG_MU)
    L, L1, scale = np.zeros((p, 3 * Z)), np.zeros((p, Z)), 0.
    for i in range(p):
        for a in range(K[i]):
            for c in range(3 * Z):
                L[pa[i, a], c] += LT[K[i] - 1, c, bins[i, a]]
    for j in range(p):
        top = L[j].max()
        scale += top
        for s in range(3):
            for y in range(Z):
                c = s * Z + y
                L[j, c] = sw[s] * (1. if top == 0 else math.exp(max(L[j, c] - top, -300.)))
                L1[j, y] += L[j, c]
    return L, L1, scale


@subroutine
def strength_prior(h, children):
    Q = np.empty((len(children), len(LOG_MU)))
    for c in range(len(children)):
        centre, inv, t = h[0] + h[1] * math.log(max(children[c], 1)), math.exp(-h[2]), 0.
        for y in range(len(LOG_MU)):
            Q[c, y] = math.exp(-.5 * ((LOG_MU[y] - centre) * inv) ** 2) + 1e-12
            t += Q[c, y]
        for y in range(len(LOG_MU)):
            Q[c, y] /= t
    return Q


@subroutine
def strength_score(h, L1, seen, where):
    Q, l = strength_prior(h, seen), -.5 * (((h - H_MEAN) / H_SD) ** 2).sum()
    for j in range(len(L1)):
        if seen[where[j]]:
            t = 0.
            for y in range(len(LOG_MU)):
                t += Q[where[j], y] * L1[j, y]
            l += math.log(t)
    return l


@subroutine
def rejected_draws(pa, K, ch, g, q):
    """Draw parent sets from the prior until acyclic. Counting the failures offsets the DAG constraint."""
    p, cg, cq = len(K), np.cumsum(g[ch]), np.cumsum(q)
    sizes, degrees, B = np.zeros(len(q)), np.zeros(p + 1), np.empty(len(q), np.int64)
    mark, stack = np.zeros(p + 1, np.int64), np.empty(p + 1, np.int64)
    for i in range(p):
        for _ in range(100 if ch[i] else 0):
            k, bad = np.searchsorted(cq, np.random.random() * cq[-1]), False
            for a in range(k):
                B[a] = np.searchsorted(cg, np.random.random() * cg[-1])
                bad = bad or (B[a] != i and reaches(pa, K, B[a], i, mark, stack))
            if not bad:
                break
            sizes[k] += 1
            for a in range(k):
                degrees[ch[B[a]]] += 1
    return sizes, degrees


@subroutine
def tail_score(e, mean, count, failed):
    """Child counts are beta-negative-binomial (a, a, 1 + exp(e)); e = 0 is preferential attachment."""
    gam, a, t = 1 + math.exp(e), math.sqrt(mean * math.exp(e)), 0.
    l = -.5 * (e / 1.5) ** 2
    for c in range(len(count)):
        if count[c]:
            w = (c + a) ** 2 / (c + 2 * a + gam)
            t += count[c] * w
            l += failed[c] * math.log(w) + count[c] * (2 * (math.lgamma(a + c) - math.lgamma(a) + math.lgamma(a + gam))
                                                       - math.lgamma(gam) - math.lgamma(2 * a + gam + c))
    return l - failed.sum() * math.log(t)


@kernel
def chain(R, n, LTs, Ts, rounds, seed):
    np.random.seed(seed)
    p, KM, Z, R32 = len(R), LTs.shape[1], len(LOG_MU), R.astype(np.float32)
    pa, bins, rest = np.zeros((p, KM), np.int64), np.zeros((p, KM), np.int64), np.zeros(p)
    K, ch, z, cs = np.zeros(p, np.int64), np.zeros(p, np.int64), np.zeros(p, np.int64), np.arange(p + 2)
    A, q = 16 * .5 ** np.arange(KM + 1.), 18 * .05 ** np.arange(KM + 1.)
    A[0], q[0] = 1., .1
    log_fact = np.array([math.lgamma(k + 1.) for k in range(KM + 1)])
    h, sw, v, tail, g = H_MEAN.copy(), np.ones(3) / 3, 0, 0., (cs[:-1] + .7) ** 2 / (cs[:-1] + 2.9)
    G, edges, coparents, kept = np.empty((p + 1, 3 * Z)), np.zeros((p, p)), np.zeros((p, p)), 0
    for t in range(rounds):
        L, L1, scale = class_likelihood(LTs[v], pa, K, bins, sw)
        if t > WARM:
            seen = np.unique(ch)
            where = np.searchsorted(seen, ch)
            now = strength_score(h, L1, seen, where)
            v2 = v + 2 * np.random.randint(2) - 1                       # spread
            if 0 <= v2 < len(LTs):
                M, M1, scale2 = class_likelihood(LTs[v2], pa, K, bins, sw)
                new = strength_score(h, M1, seen, where)
                if accept(new + scale2 - now - scale):
                    v, L, L1, now = v2, M, M1, new
            for _ in range(4):                                          # strength
                h2, a = h.copy(), np.random.randint(3)
                h2[a] += np.random.randn() * H_SD[a] * (.1 if np.random.random() < .6 else .5)
                new = strength_score(h2, L1, seen, where)
                if accept(new - now):
                    h, now = h2, new
            sizes, failed = rejected_draws(pa, K, ch, g, q)
            count, mean = np.bincount(ch), (ch.sum() + .5) / p          # degree tail
            now = tail_score(tail, mean, count, failed)
            for _ in range(6):
                e = tail + np.random.randn() * .6
                new = tail_score(e, mean, count, failed)
                if accept(new - now):
                    tail, now = e, new
            s = math.sqrt(mean * math.exp(tail))
            g = (cs[:-1] + s) ** 2 / (cs[:-1] + 2 * s + 1 + math.exp(tail))
            for i in range(p):                                          # parent counts
                sizes[K[i]] += 1
            for k in range(KM + 1):
                q[k] = np.random.gamma(sizes[k] + A[k], 1.) + .01 * A[k]
        Q, signs = strength_prior(h, cs), np.full(3, .5)                # classes and sign weights
        for j in range(p):
            for s3 in range(3):
                for y in range(Z):
                    L[j, s3 * Z + y] *= Q[ch[j], y]
            z[j] = pick(L[j], np.random.random() * L[j].sum())
            signs[z[j] // Z] += ch[j] > 0
        for s3 in range(3):
            sw[s3] = np.random.gamma(signs[s3], 1.) + .01
        sw /= sw.sum()
        for j in range(p):
            if ch[j] == 0:
                z[j] = z[j] % Z + Z * pick(sw, np.random.random())
        for c in range(p + 1):
            for y in range(Z):
                G[c, y] = G[c, Z + y] = G[c, 2 * Z + y] = g[c] * Q[c + 1, y] / Q[c, y]
        for _ in range(2):
            sweep(R, R32, n, Ts[v], LTs[v], G, np.log(q) + log_fact, pa, K, bins, rest, z, ch)
            if t >= rounds // 5:
                kept += 1
                for i in range(p):
                    for a in range(K[i]):
                        edges[i, pa[i, a]] += 1
                        for b in range(a):
                            coparents[pa[i, a], pa[i, b]] += 1
    return (edges + edges.T) / kept, (coparents + coparents.T) / kept


def moralise(P, coparents, R, n):
    """Join co-parents only as far as their partial correlation, given both blankets, supports it."""
    M = np.minimum(coparents, 1 - P)
    I, J = np.nonzero(np.triu(M) > .2)
    near, bf, w = P + M, np.empty(len(I)), M[I, J]
    rho = np.tanh(.22 * np.exp(.5 * np.array([-1.28, -.52, 0, .52, 1.28])))
    rho = np.r_[rho, -rho]
    for e, (a, b) in enumerate(zip(I, J)):
        u = np.maximum(near[a], near[b])
        u[[a, b]] = 0
        c = np.argsort(-u)[:n // 3]
        c = np.r_[a, b, c[u[c] > .3]]
        O = np.linalg.inv(R[np.ix_(c, c)] + 1e-9 * np.eye(len(c)))
        r, m = np.clip(-O[0, 1] / np.sqrt(O[0, 0] * O[1, 1]), -1, 1), n - len(c) + 2
        bf[e] = np.exp(np.minimum(50, (m - 1) / 2 * np.log1p(-rho ** 2) - (m - 1.5) * np.log1p(-rho * r))).mean()
    share = .2
    for _ in range(50):
        add = w * share * bf / (share * bf + 1 - share)
        share = (add.sum() + 1) / (w.sum() + 10)
    P[I, J] += add
    P[J, I] += add
    return P


