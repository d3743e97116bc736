"""Neighbourhood selection: an exact dual active-set method that jumps between penalties."""
import numpy as np
from numba import uint64 as U  # unsigned indices: no wraparound test, so loops vectorise
from scipy import sparse

from bernstein_ggm.core.jit import inline, kernel as jit
TOL, SINGULAR = 1e-11, 1e-10


@jit
def aligned(size, dtype):
    raw = np.zeros(size + 16, dtype)
    start = (64 - np.int64(raw.ctypes.data) % 64) % 64 // raw.itemsize
    return raw[start:start + size]


@inline
def pad8(k):
    return (k + U(7)) & ~U(7)


@inline
def combine(out, flat, off, co, k, n):
    """out[:n] = sum over t < k of co[t] * flat[off[t]:][:n]; co is zero-padded to a multiple of 8."""
    for i in range(n):
        out[i] = 0
    for t in range(U(0), k, U(8)):
        o0, o1, o2, o3 = off[t], off[t + U(1)], off[t + U(2)], off[t + U(3)]
        o4, o5, o6, o7 = off[t + U(4)], off[t + U(5)], off[t + U(6)], off[t + U(7)]
        c0, c1, c2, c3 = co[t], co[t + U(1)], co[t + U(2)], co[t + U(3)]
        c4, c5, c6, c7 = co[t + U(4)], co[t + U(5)], co[t + U(6)], co[t + U(7)]
        for i in range(n):
            out[i] += (c0 * flat[o0 + i] + c1 * flat[o1 + i] + c2 * flat[o2 + i] + c3 * flat[o3 + i]
                       + c4 * flat[o4 + i] + c5 * flat[o5 + i] + c6 * flat[o6 + i] + c7 * flat[o7 + i])


@inline
def rank_one(H, K, h, scale, k):
    n = pad8(k)
    for t in range(k):
        c, o = scale * h[t], t * K
        for i in range(n):
            H[o + i] += c * h[i]


@inline
def first_zero(b, d, sign, k, limit):
    """The largest step up to limit along d that keeps every sign, and who blocks it (k if nobody)."""
    out = k
    for t in range(k):
        if (b[t] + limit * d[t]) * sign[t] < 0:
            limit, out = max(-b[t] / d[t], 0.), t
    return limit, out


@inline
def drop(H, K, h, act, b, sign, free, k, out):
    """Downdate the inverse, then move the last variable into the hole. Zero padding is kept."""
    for i in range(pad8(k)):
        h[i] = H[out * K + i]
    rank_one(H, K, h, -1 / h[out], k)
    last = k - U(1)
    free[act[out]] = 1
    for t in range(k):
        H[out * K + t], H[last * K + t] = H[last * K + t], 0
    for t in range(k):
        H[t * K + out], H[t * K + last] = H[t * K + last], 0
    act[out], b[out], sign[out] = act[last], b[last], sign[last]
    b[last] = sign[last] = 0
    return last


@inline
def screen(c, S32, P, j, act, b, k, lam, free, flag, words, cand, score):
    """List the inactive variables whose float32 gradient may exceed lam."""
    weight = 1.
    for t in range(k):
        weight += abs(b[t])
    for i in range(P):
        c[i] = S32[j * P + i]
    for t in range(U(0), k, U(4)):  # b is zero beyond k
        o0, o1, o2, o3 = act[t] * P, act[t + U(1)] * P, act[t + U(2)] * P, act[t + U(3)] * P
        c0, c1, c2, c3 = np.float32(b[t]), np.float32(b[t + U(1)]), np.float32(b[t + U(2)]), np.float32(b[t + U(3)])
        for i in range(P):
            c[i] -= c0 * S32[o0 + i] + c1 * S32[o1 + i] + c2 * S32[o2 + i] + c3 * S32[o3 + i]
    bound = np.float32(max(lam - 1e-5 * weight, 0.))
    for i in range(P):
        flag[i] = abs(c[i]) * free[i] > bound
    m = U(0)
    for w in range(P >> U(3)):
        if words[w]:  # eight flags at a time
            for i in range(U(8)):
                cand[m] = w * U(8) + i
                m += U(flag[w * U(8) + i])
    for u in range(m):
        score[u] = abs(c[cand[u]])
    return m


@jit
def kernel(S, lams, kmax, patience):
    """Per penalty, the CSR arrays of the coefficients; row j is node j's lasso."""
    p, L = U(len(S)), len(lams)
    P, K = (p + U(15)) & ~U(15), pad8(U(kmax) + U(1))
    size = np.int64(K) + 8
    S32 = aligned(np.int64(p * P), np.float32)
    for j in range(p):
        for i in range(p):
            S32[j * P + i] = S[j, i]
    H, h, g = aligned(np.int64(K * K), np.float64), aligned(size, np.float64), aligned(size, np.float64)
    b, sign = aligned(size, np.float64), aligned(size, np.float64)
    c, free, score = aligned(np.int64(P), np.float32), aligned(np.int64(P), np.float32), np.empty(P, np.float32)
    act, cand, flag = np.zeros(size, np.uint64), np.zeros(P + U(1), np.uint64), np.zeros(P, np.uint8)
    rows, words = np.arange(size).astype(np.uint64) * K, flag.view(np.uint64)
    ptr, idx, val = np.zeros((L, p + U(1)), np.int32), np.empty((L, p * K), np.int32), np.empty((L, p * K))
    free[:p] = 1
    for j in range(p):
        k, previous = U(0), 0.
        free[j] = 0
        for l in range(L):
            lam = lams[l]
            left, previous = previous - lam, lam
            while k > 0:  # follow the active set down to lam, ignoring everyone else
                combine(g, H, rows, sign, k, pad8(k))
                step, out = first_zero(b, g, sign, k, left)
                for t in range(k):
                    b[t] += step * g[t]
                if out == k:
                    break
                k = drop(H, K, h, act, b, sign, free, k, out)
                left -= step
            added = True
            while added:
                added, misses = False, 0
                m = screen(c, S32, P, j, act, b, k, lam, free, flag, words, cand, score)
                while m > 0 and not (added and misses >= patience):
                    at, high = U(0), np.float32(0)
                    for u in range(m):
                        if score[u] > high:
                            at, high = u, score[u]
                    best = cand[at]
                    m -= U(1)
                    cand[at], score[at] = cand[m], score[m]
                    gradient = S[j, best]
                    for t in range(k):
                        g[t] = S[act[t], best]
                        gradient -= g[t] * b[t]
                    s, excess, value = (1. if gradient > 0 else -1.), abs(gradient) - lam, 0.
                    if excess <= TOL:
                        misses += 1
                        continue
                    added = True
                    while True:  # raise the newcomer from zero; drop whoever reaches zero on the way
                        for t in range(k, k + U(8)):
                            g[t] = h[t] = 0
                        combine(h, H, rows, g, k, pad8(k))
                        pivot = 1.
                        for t in range(k):
                            pivot -= g[t] * h[t]
                            h[t] *= -s
                        regular = pivot > SINGULAR and k < kmax
                        step, out = first_zero(b, h, sign, k, excess / pivot if regular else 1e30)
                        for t in range(k):
                            b[t] += step * h[t]
                        value += step
                        if out == k:
                            break
                        excess -= step * pivot
                        k = drop(H, K, h, act, b, sign, free, k, out)
                        g[out] = g[k]
                    if not regular:
                        raise RuntimeError("singular active set")
                    h[k], act[k], b[k], sign[k], free[best] = s, best, s * value, s, 0
                    k += U(1)
                    rank_one(H, K, h, 1 / pivot, k)
            at = U(ptr[l, j])
            for t in range(k):
                idx[l, at + t], val[l, at + t] = act[t], b[t]
            ptr[l, j + U(1)] = at + k
        free[j] = 1
        for t in range(k):
            free[act[t]], b[t], sign[t] = 1, 0, 0
            for i in range(k):
                H[t * K + i] = 0
    return ptr, idx, val


@jit
def symmetrise(ptr, idx, val):
    """CSR arrays of (B + B') / 2 with sorted indices: two counting sorts, merging twins in the second."""
    p = len(ptr) - 1
    start = np.zeros(p + 1, np.int32)
    for e in range(ptr[p]):
        start[idx[e] + 1] += 1
    for j in range(p):
        start[j + 1] += start[j] + ptr[j + 1] - ptr[j]
    end, col, w = start.copy(), np.empty(start[p], np.int32), np.empty(start[p])
    for j in range(p):
        for e in range(ptr[j], ptr[j + 1]):
            i = U(idx[e])
            col[U(end[i])], w[U(end[i])], col[U(end[j])], w[U(end[j])] = j, val[e], i, val[e]
            end[i] += 1
            end[j] += 1
    end, indices, data = start.copy(), np.empty(start[p], np.int32), np.zeros(start[p])
    last = np.full(p, -1, np.int32)
    for j in range(p):
        for e in range(U(start[j]), U(start[j + 1])):
            i = U(col[e])
            end[i] += last[i] != j
            last[i], indices[U(end[i] - 1)] = j, j
            data[U(end[i] - 1)] += .5 * w[e]
    indptr, at = np.zeros(p + 1, np.int32), U(0)
    for j in range(p):
        for e in range(U(start[j]), U(end[j])):
            indices[at], data[at] = indices[e], data[e]
            at += U(1)
        indptr[j + 1] = at
    return data[:at], indices[:at], indptr


def coefficients(x, lams, patience=8):
    z = x - x.mean(0)
    z /= np.sqrt(np.einsum("ij,ij->j", z, z))
    return kernel(z.T @ z, np.asarray(lams, float), min(x.shape) - 1, patience)


def path(x, lams, **options):
    """One symmetric sparse matrix per penalty (penalties in decreasing order, 'or' rule)."""
    p = x.shape[1]
    return [sparse.csr_array(symmetrise(*one), shape=(p, p)) for one in zip(*coefficients(x, lams, **options))]


def kkt(x, lams):
    S, p, worst = np.corrcoef(x.T), x.shape[1], 0.
    for lam, (ptr, idx, val) in zip(lams, zip(*coefficients(x, lams))):
        B = sparse.csr_array((val[:ptr[-1]], idx[:ptr[-1]], ptr), shape=(p, p))
        C, B = S - B @ S, B.toarray()
        np.fill_diagonal(C, 0)
        worst = max(worst, np.where(B != 0, abs(C - lam * np.sign(B)), abs(C) - lam).max())
    return worst
