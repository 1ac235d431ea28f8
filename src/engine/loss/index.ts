export { describeLoss } from "./describe.ts";
export { isRemade } from "./remade.ts";
export { weighLoss } from "./weigh.ts";
export { isDisposable, regionOf } from "./zones.ts";
